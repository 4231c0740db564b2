"""Whether a browser shows a file as it was indexed: the same frame at the same time, the same way up."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from indexer.errors import MediaError
from indexer.video.convert.sound import SoundTrack, sound_tracks, usual_track
from indexer.video.decoding.decoder import Decoder, Picture
from indexer.video.decoding.stills import is_still
from indexer.video.demux.container import EPSILON, Media

_MEDIA_TYPES = {"mov": "video/mp4", "matroska": "video/webm"}  # browsers read QuickTime and Matroska as these
# Not every browser has all of these; the page turns to conversion when the original fails.
_VIDEO_CODECS = {"h264", "hevc", "vp8", "vp9", "av1"}
_PIXEL_FORMATS = {"yuv420p", "yuvj420p", "yuv420p10le"}
_SOUND_CODECS = {"aac", "mp3", "opus", "vorbis", "flac"}  # with any other, a browser plays on in silence


class Mode(StrEnum):
    ORIGINAL = "original"
    CONVERTED = "converted"
    STILL = "still"


@dataclass(frozen=True, slots=True)
class Playback:
    mode: Mode
    media_type: str | None = None
    tracks: tuple[SoundTrack, ...] = ()
    track: int | None = None  # the one that is heard unless another is asked for


def plan_playback(path: Path) -> Playback:
    """Raises MediaError for a file that is no video, sound or picture."""
    with Media(path, allow_sound=True) as media:
        if is_still(media):
            return Playback(Mode.STILL)
        tracks, track = tuple(sound_tracks(media)), usual_track(path)
        if media.video in media.container.streams.audio:  # sound alone; its pieces show the cover
            return Playback(Mode.CONVERTED, None, tracks, track)
        first = next(Decoder(media).pictures(), None)
        if first is None:
            raise MediaError("no frame of it can be decoded")
        media_type = _media_type(media)
        hears_it = track in (None, 1)  # a page cannot choose among an original's tracks
        playable = media_type and hears_it and _has_common_codecs(media, first) and _is_shown_alike(media, first)
        return Playback(Mode.ORIGINAL if playable else Mode.CONVERTED, media_type, tracks, track)


def media_type_of(path: Path) -> str | None:
    """The media type by content, never by name; None if browsers do not read it. Raises MediaError for non-media."""
    with Media(path, parts=(), allow_sound=True) as media:
        return _media_type(media)


def _media_type(media: Media) -> str | None:
    return _MEDIA_TYPES.get(media.container.format.name.partition(",")[0])


def _has_common_codecs(media: Media, first: Picture) -> bool:
    sounds = [stream.codec_context for stream in media.container.streams.audio[:1]]
    return (
        media.video.codec_context.codec.canonical_name in _VIDEO_CODECS
        and first.decoded.format.name in _PIXEL_FORMATS
        and all(sound is not None and sound.codec.canonical_name in _SOUND_CODECS for sound in sounds)
    )


def _is_shown_alike(media: Media, first: Picture) -> bool:
    """Whether all browsers show it as capdex decodes it. A difference raises no error, so the page cannot notice."""
    geometry = first.geometry
    mirrored = geometry.transpose ^ geometry.flip_x ^ geometry.flip_y
    turned = geometry.transpose or geometry.flip_x
    return (
        abs(media.origin) < EPSILON
        and bool(media.container.duration)  # without one, there is usually no index to seek by
        and media.video.index == media.container.streams.video[0].index
        and not first.decoded.interlaced_frame
        and not mirrored
        and not (turned and media.container.format.name.startswith("matroska"))
    )
