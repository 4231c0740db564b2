"""Opens a video at a moment in a player that the user has."""

import os
import shutil
import subprocess
from enum import StrEnum

from indexer.errors import DependencyError, InputError


class Player(StrEnum):
    MPV = "mpv"
    VLC = "vlc"
    FFPLAY = "ffplay"


_ARGUMENTS = {
    # In MPEG-TS, mpv lands after the moment unless it starts to decode well before it.
    Player.MPV: ("--start={time}", "--hr-seek-demuxer-offset=5", "--", "{path}"),
    Player.VLC: ("--start-time={time}", "{path}"),
    Player.FFPLAY: ("-loglevel", "error", "-ss", "{time}", "-i", "{path}"),
}
_PACKAGES = {Player.MPV: "mpv", Player.VLC: "vlc", Player.FFPLAY: "ffmpeg"}
_MAC_VLC_FOLDER = "/Applications/VLC.app/Contents/MacOS"


def play(path: str, time: float, player: Player | None = None) -> None:
    """Returns when the player is closed. The path is absolute, so no player takes it for an option or an address."""
    search_path = os.pathsep.join([*os.get_exec_path(), _MAC_VLC_FOLDER])
    for candidate in [player] if player else Player:
        if program := shutil.which(candidate, path=search_path):
            arguments = [argument.format(time=f"{time:.3f}", path=path) for argument in _ARGUMENTS[candidate]]
            if status := subprocess.run([program, *arguments], check=False).returncode:
                raise InputError(f"{candidate} could not play {path} (exit status {status})")
            return
    package = _PACKAGES[player or Player.MPV]
    raise DependencyError(
        f"found no {player or 'mpv, vlc or ffplay'}; install: `apt install {package}` or `brew install {package}`"
    )
