"""A file's subtitle tracks and closed captions -> captions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from indexer.model import Caption, Source
from indexer.ocr import Reader
from indexer.settings import Settings
from indexer.subtitles.cues import Cue, captions_of, plain_ass, unrolled
from indexer.subtitles.pictures import PictureCues
from indexer.video.closed_captions import caption_data, caption_screens
from indexer.video.container import Media
from indexer.video.records import SubtitleTrack, VideoInfo
from indexer.video.subtitle_tracks import track_events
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
    captions: list[Caption] = []
    # What FFmpeg cannot decode in a broadcast is teletext, which most channels carry whether it has subtitles or not.
    undecodable = [track for track in info.subtitles if not track.codec and info.container != "mpegts"]
    problems = [f"{_name(track)} is in a format that cannot be decoded" for track in undecodable]
    if tracks := [track for track in info.subtitles if track.codec]:
        with Media(path, settings, info.jumps) as media:
            reader = cache(reader_factory or partial(load_reader, settings))
            captions, track_problems = _read_tracks(media, tracks, reader, on_progress)
            problems += track_problems
    if info.closed_captions:
        with Media(path, settings, info.jumps) as media:
            screens = caption_screens(_reported(caption_data(media), on_progress))
            cues = unrolled(Cue(start, end, plain_ass(text)) for start, end, text in screens)
            captions += captions_of(cues, Source.CLOSED_CAPTION)
    return captions, problems


def _read_tracks(
    media: Media, tracks: list[SubtitleTrack], reader: Callable[[], Reader], on_progress: OnProgress
) -> tuple[list[Caption], list[str]]:
    texts: dict[int, list[Cue]] = defaultdict(list)
    pictures = {track.index: PictureCues(reader) for track in tracks}
    undecoded: Counter[int] = Counter()
    for event in track_events(media, list(pictures), on_progress):
        if event.pictures:
            pictures[event.track].add(event.start, event.end, event.pictures)
        elif event.text:
            texts[event.track].append(Cue(event.start, event.end, plain_ass(event.text)))
        else:
            undecoded[event.track] += 1

    cues: dict[Source, list[Cue]] = defaultdict(list)
    problems = []
    for track in tracks:
        if track.codec == "eia_608":
            cues[Source.CLOSED_CAPTION] += unrolled(texts[track.index])
        else:
            cues[Source.TRACK] += texts[track.index] + pictures[track.index].finish()
        if count := undecoded[track.index]:
            problems.append(f"{_name(track)}: {count} of its cues are damaged or not UTF-8")
        if count := pictures[track.index].unreadable:
            problems.append(f"{_name(track)}: {count} of its lines are in a script that needs --lang")
    return [caption for source, own in cues.items() for caption in captions_of(own, source)], problems


def _reported(data: Iterator[tuple[float, bytes]], on_progress: OnProgress) -> Iterator[tuple[float, bytes]]:
    for time, triples in data:
        on_progress(time)
        yield time, triples


def _name(track: SubtitleTrack) -> str:
    return f"subtitle track {track.index}" + (f" ({track.language})" if track.language else "")
