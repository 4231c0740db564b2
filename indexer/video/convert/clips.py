"""Files cut from videos: one frame, or a supercut."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PIL import ExifTags, Image, PngImagePlugin

from indexer.errors import InputError, MediaError
from indexer.export.files import new_file
from indexer.model import TimeRange
from indexer.records.stored import StoredCaption, Video
from indexer.settings import Settings
from indexer.times.seconds import format_time
from indexer.video.convert.encode import ClipWriter, fitted_size
from indexer.video.convert.labels import labelled
from indexer.video.decoding.decode import frame_at
from indexer.video.probe import probe

_LONGEST_SIDE = 1920  # pixels of a supercut
_ENCODING = {"preset": "veryfast", "crf": "20"}
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp")


class Cut(NamedTuple):
    video: Video
    span: TimeRange


def save_frame(video: Path, time: float, output: Path, *, overwrite: bool = False) -> float:
    """Save the frame that shows at `time`, in the format that the suffix names. Returns the frame's own time.

    Its metadata has the video's name, without the folders, and that time.
    """
    with new_file(output, _PICTURE_SUFFIXES, [video], overwrite) as file:
        frame = frame_at(video, time)
        source = f"{video.name} at {format_time(frame.time)} ({frame.time:.3f} s)".encode(errors="replace")
        exif, text = Image.Exif(), PngImagePlugin.PngInfo()
        exif[ExifTags.Base.ImageDescription] = source
        text.add_text("Description", source.decode())
        kind = Image.registered_extensions()[output.suffix.lower()]
        options: dict[str, Any] = {"JPEG": {"quality": 95}, "WEBP": {"lossless": True}, "PNG": {"pnginfo": text}}
        Image.fromarray(frame.color()[:, :, ::-1]).save(file, kind, exif=exif, **options.get(kind, {}))
    return frame.time


def save_piece(video: Path, span: TimeRange, output: Path) -> None:
    """A stretch of any video as an MP4 that browsers play."""
    info = probe(video, Settings(), allow_sound=True)
    with (
        new_file(output, (".mp4",), [video], overwrite=True) as file,
        ClipWriter(file, fitted_size(info.width, info.height, _LONGEST_SIDE), encoder_options=_ENCODING) as writer,
    ):
        writer.add(video, TimeRange(span.start, min(span.end, max(info.duration or span.end, span.start + 1))))


def plan_cuts(captions: Iterable[StoredCaption], videos: Mapping[int, Video], pad: float, longest: float) -> list[Cut]:
    """The first `longest` seconds of each caption (0: all) and `pad` around them. Cuts that overlap become one."""
    ranked = sorted(enumerate(captions), key=lambda entry: (entry[1].video_id, entry[1].start))
    cuts: list[tuple[int, Cut]] = []
    for rank, caption in ranked:
        video = videos[caption.video_id]
        shown_until = min(caption.end, caption.start + longest) if longest else caption.end
        start, end = max(caption.start - pad, 0), min(shown_until + pad, video.duration or shown_until)
        if cuts and cuts[-1][1].video is video and start <= cuts[-1][1].span.end:
            earlier_rank, earlier = cuts.pop()
            rank, start, end = min(rank, earlier_rank), earlier.span.start, max(end, earlier.span.end)
        if end > start:
            cuts.append((rank, Cut(video, TimeRange(start, end))))
    return [cut for _, cut in sorted(cuts, key=lambda entry: entry[0])]


def write_supercut(
    cuts: Sequence[Cut],
    output: Path,
    *,
    overwrite: bool = False,
    label: bool = False,
    on_cut: Callable[[Cut, MediaError | None], None] = lambda *_: None,
) -> list[Cut]:
    """Join the cuts, at the size of the largest video. Returns those written: one that cannot be read is left out."""
    written = []
    size = max(((cut.video.width, cut.video.height) for cut in cuts), key=lambda s: s[0] * s[1], default=(0, 0))
    with (
        new_file(output, (".mp4",), {Path(cut.video.path) for cut in cuts}, overwrite) as file,
        ClipWriter(file, fitted_size(*size, _LONGEST_SIDE), encoder_options=_ENCODING) as writer,
    ):
        for cut in cuts:
            try:
                writer.add(Path(cut.video.path), cut.span, mark=partial(labelled, cut.video) if label else None)
            except MediaError as error:
                on_cut(cut, error)
            else:
                written.append(cut)
                on_cut(cut, None)
        if not written:
            raise InputError("none of the hits could be cut from its video")
    return written
