"""Times whole `capdex` commands that use an archive, on a tiny one and on a large one with catalogue fields.

    python -m scripts.bench_commands [--captions 1000000] [--a-video 100] [--keep FOLDER] [--cpu]

`--a-video 10` gives ten times as many files. `--keep` and `--cpu` are as in bench_search.py.
"""

import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from indexer import Archive
from scripts.bench_search import CAPTIONS_AN_HOUR, Language, give_fields, made_up_archive, main
from scripts.measuring import CAPDEX, Clock, start_timings, time_calls

RUNS = 3
COMMANDS = """
    search {word}
    search {word} --where channel=North --since 2024-03 --order aired
    search '{word} xqzvw'
    search {word} --format csv --limit 1000
    search {word} --format edl --limit 1000
    search {word} --format otio --limit 1000
    stats {word} --by channel,day --vs {other}
    stats {word} --by folder
    stats {word} --by title,kind --csv
    at {video} 10
    export {video} --format iiif
    export {video} --format chapters --kind all
    export --since 2024-W01 --until 2024-W01 --format csv
    export --since 2024-W01 --until 2024-W01 --format srt --output {scratch}/subtitles --force
    export --unreadable
    correct {caption} --text lighthouse
    correct
    catalogue
    status
    status --json --state failed
    remove --missing
"""


def time_commands(db: Path, clock: Clock, scratch: Path) -> None:
    language = Language()
    with Archive(db) as archive:
        if not archive.fields().values:
            give_fields(archive, language)
        archive.refresh()
        [video] = archive.videos(limit=1)
        caption = next(archive.captions(video.id))
        start_timings(f"{archive.overview().captions:,} captions in {archive.count_videos():,} videos")
        word, other = language.words[50:52]
        names = {"word": word, "other": other, "video": video.path, "caption": caption.id, "scratch": scratch}
        for command in map(str.strip, COMMANDS.strip().splitlines()):
            arguments = [part.format(**names) for part in shlex.split(command)]
            time_calls(clock, f"`{command}`", None, [partial(capdex, *arguments, "--db", str(db))] * RUNS)
        archive.undo(caption.id)
        archive.refresh()


def capdex(*arguments: str) -> None:
    ended = subprocess.run([CAPDEX, *arguments], capture_output=True, text=True)
    if ended.returncode > 1:  # 1 means no hit
        sys.exit(ended.stderr)


def run(folder: Path, hours: int, clock: Clock, a_video: int) -> None:
    with TemporaryDirectory() as scratch:
        for videos in 3, hours * CAPTIONS_AN_HOUR // a_video:
            time_commands(made_up_archive(folder, videos, a_video), clock, Path(scratch))


if __name__ == "__main__":
    main(__doc__, run, a_video=100)
