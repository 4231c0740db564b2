"""A video's captions as an annotation page of the IIIF Presentation API 3."""

from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from indexer.errors import InputError
from indexer.export.text import json_line
from indexer.model import Box
from indexer.records.stored import StoredCaption, Video

_CONTEXT = "http://iiif.io/api/presentation/3/context.json"


def captions_as_iiif(captions: Iterable[StoredCaption], video: Video, canvas: str | None = None) -> Iterator[str]:
    """`canvas` is the id of the video's canvas in a manifest. Without it, annotations point at the file."""
    if canvas is not None and (not canvas.strip().lower().startswith(("http://", "https://")) or "#" in canvas):
        raise InputError(f"a canvas id is an address that starts with https:// or http:// and has no #, not {canvas!r}")
    canvas = quote(canvas.strip(), safe="%/:?&=@+,;~!$'()*[]") if canvas else PurePath(video.path).as_uri()
    items = [_annotation(caption, video, canvas) for caption in captions]
    yield json_line({"@context": _CONTEXT, "id": f"{canvas}/annotations", "type": "AnnotationPage", "items": items})
    yield "\n"


def _annotation(caption: StoredCaption, video: Video, canvas: str) -> dict[str, Any]:
    start = max(caption.start, 0)
    fragment = f"t={round(start, 3)},{round(max(caption.end, start + 0.001), 3)}"
    if caption.box and (box := caption.box.intersection(Box(0, 0, video.width, video.height))).area:
        fragment = f"xywh={box.left},{box.top},{box.width},{box.height}&{fragment}"
    return {
        "id": f"{canvas}/annotations/{caption.id}",
        "type": "Annotation",
        "motivation": "supplementing",
        "body": {"type": "TextualBody", "format": "text/plain", "value": caption.text},
        "target": f"{canvas}#{fragment}",
    }
