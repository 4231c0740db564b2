"""Prints the timings of docs/benchmarks.md and the measured tables of docs/detectors.md. It takes about an hour.

    python -m scripts.bench_all DATA

DATA holds captioned/ (videos with truth files), real/ (any videos) and born_digital/ (pictures with word boxes).
"""

import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> None:
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_dir():
        sys.exit(__doc__)
    captioned, real, pictures = (Path(sys.argv[1], name) for name in ("captioned", "real", "born_digital"))
    subtitles, news = captioned / "subtitles_720p.mp4", captioned / "news_720p.mp4"
    with tempfile.TemporaryDirectory() as kept:
        commands: list[list[str | Path]] = [
            ["bench_index", captioned, "--only", "accuracy,speed,stages"],
            ["bench_index", captioned, "--", "--sampling", "keyframes"],
            ["bench_index", captioned, "--", "--ocr", "tesseract"],
            ["trace_misses", real],
            ["bench_index", real, "--only", "speed,clips,stages"],
            ["bench_codecs", subtitles],
            ["bench_archive"],
            ["bench_catalogue"],
            ["bench_estimate", real],
            ["bench_search", "--keep", kept],
            ["bench_search", "--a-video", "100", "--catalogue"],
            ["bench_web", "--keep", kept],
            ["bench_commands", "--keep", kept],
            ["bench_detectors", "--pictures", pictures, "--videos", subtitles, news],
        ]
        for name, *arguments in commands:
            print("\n##", name, *arguments, flush=True)
            subprocess.run([sys.executable, "-m", f"scripts.{name}", *arguments], check=True)


if __name__ == "__main__":
    main()
