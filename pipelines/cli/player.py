"""Opens a video at a moment in a player that the user has."""

import os
import shutil
import subprocess
import webbrowser
from enum import StrEnum
from pathlib import Path

from platformdirs import user_cache_path

from indexer.errors import DependencyError, InputError, MediaError
from indexer.model import TimeRange


class Player(StrEnum):
    MPV = "mpv"
    VLC = "vlc"
    FFPLAY = "ffplay"
    BROWSER = "browser"


_ARGUMENTS = {
    # In MPEG-TS, mpv lands after the moment unless it starts to decode well before it.
    Player.MPV: ("--start={time}", "--hr-seek-demuxer-offset=5", "--", "{path}"),
    Player.VLC: ("--start-time={time}", "{path}"),
    Player.FFPLAY: ("-loglevel", "error", "-ss", "{time}", "-i", "{path}"),
}
_PACKAGES = {Player.MPV: "mpv", Player.VLC: "vlc", Player.FFPLAY: "ffmpeg", Player.BROWSER: "firefox"}
_BROWSER_SECONDS = 30
_MAC_VLC_FOLDER = "/Applications/VLC.app/Contents/MacOS"


def play(path: str, time: float, player: Player | None = None) -> None:
    """Open a player and wait until it closes. The path must be absolute, or it could be taken for an option."""
    search_path = os.pathsep.join([*os.get_exec_path(), _MAC_VLC_FOLDER])
    for candidate in [player] if player else Player:
        if candidate == Player.BROWSER and _has_browser():
            _play_in_browser(Path(path), time)
            return
        if candidate in _ARGUMENTS and (program := shutil.which(candidate, path=search_path)):
            arguments = [argument.format(time=f"{time:.3f}", path=path) for argument in _ARGUMENTS[candidate]]
            if status := subprocess.run([program, *arguments], check=False).returncode:
                raise InputError(f"{candidate} could not play {path} (exit status {status})")
            return
    package = _PACKAGES[player or Player.MPV]
    raise DependencyError(
        f"found no {player or 'player or browser'}; install: `apt install {package}` or `brew install {package}`"
    )


def _has_browser() -> bool:
    try:
        return webbrowser.get().name not in ("www-browser", "links", "elinks", "lynx", "w3m")  # these show only text
    except webbrowser.Error:
        return False


def _play_in_browser(video: Path, time: float) -> None:
    """Convert a piece of the video and open it, since browsers play few formats. It replaces the previous piece."""
    from indexer.video.convert.clips import save_piece

    folder = user_cache_path("capdex") / "play"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        save_piece(video, TimeRange(time, time + _BROWSER_SECONDS), folder / "moment.mp4")
    except MediaError as error:
        raise InputError(f"{video}: {error}") from error
    webbrowser.open((folder / "moment.mp4").as_uri())
