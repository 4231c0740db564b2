"""A file's subtitle tracks and closed captions -> captions."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, partial
from itertools import count
from pathlib import Path

from indexer.model import Caption, Source
from indexer.ocr import Reader
from indexer.settings import Settings
from indexer.subtitles.cea608 import closed_caption_cues, pairs_of
from indexer.subtitles.cues import Cue, captions_of
from indexer.subtitles.markup import plain_ass, plain_html
from indexer.subtitles.pictures import PictureCues
from indexer.subtitles.rolling import unrolled
from indexer.video.decoding.closed_captions import caption_data
from indexer.video.decoding.subtitle_tracks import TAGGED_CODECS, subtitle_tracks, track_events
from indexer.video.demux.container import Media
from indexer.video.info import SubtitleTrack, VideoInfo
from pipelines.engines import load_reader

OnProgress = Callable[[float], None]


def read_subtitles(
    path: Path,
    info: VideoInfo,
    settings: Settings,
    reader_factory: Callable[[], Reader] | None = None,
    on_progress: OnProgress = lambda seconds: None,
) -> tuple[list[Caption], list[str]]:
    """The captions, and a message for each track that could not be read whole. Only picture tracks need a reader."""
    reader = cache(reader_factory or partial(load_reader, settings))
    cues: dict[Source, list[Cue]] = defaultdict(list)
    problems: list[str] = []
    reads = count()
    for start, end in [(part.start, part.end) for part in info.parts] or [(0.0, info.duration or 0.0)]:
        with Media(path, settings, info.parts, start) as media:
            media.find_late_streams(lambda: on_progress(next(reads) / 1e6))
            problems += _read_tracks(media, cues, end, reader, on_progress)
        if info.closed_captions or info.parts:  # in a broadcast they may begin anywhere
            with Media(path, settings, info.parts, start) as media:
                cues[Source.CLOSED_CAPTION] += closed_caption_cues(pairs_of(caption_data(media, on_progress)), end)
    return [caption for source, own in cues.items() for caption in captions_of(own, source)], problems


def _read_tracks(
    media: Media, cues: dict[Source, list[Cue]], end: float, reader: Callable[[], Reader], on_progress: OnProgress
) -> list[str]:
    """Adds to `cues`, and returns the problems."""
    tracks = subtitle_tracks(media)
    # A broadcast's undecodable tracks are teletext, which most channels carry even without subtitles. That is no
    # problem.
    undecodable = [track for track in tracks if not track.codec and not media.broadcast]
    problems = [f"{_name(track)} is in a format that cannot be decoded" for track in undecodable]
    decodable = {track.index: track for track in tracks if track.codec}
    texts: dict[int, list[Cue]] = defaultdict(list)
    triples: dict[int, list[tuple[float, bytes]]] = defaultdict(list)
    pictures = {index: PictureCues(reader) for index in decodable}
    undecoded: Counter[int] = Counter()
    for event in track_events(media, list(decodable), on_progress) if decodable else ():
        if event.pictures:
            pictures[event.track].add(event.start, event.end, event.pictures)
        elif event.text:
            plain = plain_html if decodable[event.track].codec in TAGGED_CODECS else plain_ass
            texts[event.track].append(Cue(event.start, event.end, plain(event.text)))
        elif event.triples:
            triples[event.track].append((event.start, event.triples))
        else:
            undecoded[event.track] += 1

    for index, track in decodable.items():
        cues[Source.TRACK] += unrolled(texts[index]) + pictures[index].finish()
        cues[Source.CLOSED_CAPTION] += closed_caption_cues(pairs_of(triples[index]), end)
        if damaged := undecoded[index]:
            problems.append(f"{_name(track)}: {damaged} of its cues are damaged or not UTF-8")
        if foreign := pictures[index].unreadable:
            problems.append(f"{_name(track)}: {foreign} of its lines are in a script that needs --lang")
    return problems


def _name(track: SubtitleTrack) -> str:
    return f"subtitle track {track.index}" + (f" ({track.language})" if track.language else "")
