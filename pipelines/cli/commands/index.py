from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import pipelines
from pipelines.batch.names import VIDEO, suffix_of
from pipelines.cli.options import DEFAULT_DB, SOME_FILES_FAILED, Config, Db, expanded
from pipelines.cli.output import counted, note, print_table

if TYPE_CHECKING:
    from pipelines.batch.report import Estimate, Summary

_KINDS_OF_SKIPPED = 8


def run(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="Videos, pictures and folders; else the folders given before."),
    ] = None,
    db: Db = DEFAULT_DB,
    config: Config = None,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", metavar="N", help="Worker processes; else one a core.")
    ] = None,
    detector: Annotated[str | None, typer.Option(metavar="neural|tehsin|ghoshal", help="What finds text.")] = None,
    detector_model: Annotated[Path | None, typer.Option(metavar="FILE", help="Parameters from `capdex train`.")] = None,
    ocr: Annotated[str | None, typer.Option(metavar="ppocr|tesseract", help="What reads text.")] = None,
    lang: Annotated[
        str | None, typer.Option(metavar="CODES", help="Only these languages, like rus or tam+eng.")
    ] = None,
    sampling: Annotated[
        str | None, typer.Option(metavar="adaptive|keyframes", help="keyframes is a quick first pass.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Read on this Dask cluster.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Read unchanged files again too.")] = False,
    outdated: Annotated[bool, typer.Option("--outdated", help="Read again what an older method read.")] = False,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Leave out these paths; may be repeated.")
    ] = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Only predict the time and disk, from a sample.")
    ] = False,
) -> None:
    """Read the text in videos into the archive. Run it again at any time: it goes on where it stopped."""
    from indexer.settings import load_settings
    from pipelines.cli.progress import ProgressDisplay

    settings = load_settings(
        config,
        jobs=jobs,
        detector=detector,
        detector_model=detector_model,
        ocr=ocr,
        lang=lang,
        sampling=sampling,
        scheduler=scheduler,
    )
    if sampling and not paths:
        raise typer.BadParameter("each folder has its own; name the folders to change", param_hint="--sampling")
    roots = expanded(paths) if paths else None
    options: dict[str, Any] = {"settings": settings, "force": force, "outdated": outdated, "exclude": exclude or ()}
    if estimate:
        note("Reading a sample; nothing is stored ...")
        _print_estimate(pipelines.estimate(roots, db, **options))
        return
    try:
        with ProgressDisplay() as display:
            summary = pipelines.index(roots, db, **options, on_progress=display)
    except KeyboardInterrupt:
        note("Stopped. What was finished is kept; the same command goes on from here.")
        raise
    _print_summary(summary, display.named)
    if summary.problems:
        raise typer.Exit(SOME_FILES_FAILED)


def _print_estimate(estimate: "Estimate") -> None:
    from indexer.times.seconds import format_length

    others = {"unchanged": estimate.unchanged, "unreadable or not media": estimate.unreadable}
    listed = ", ".join(f"{count:,} {what}" for what, count in others.items() if count)
    rows = [("Files to read", f"{estimate.files:,}" + f" (besides {listed})" * bool(listed))]
    if estimate.files:
        video, run, sampled = (
            format_length(seconds) for seconds in (estimate.video_seconds, estimate.seconds, estimate.sampled_seconds)
        )
        megabytes = estimate.disk_bytes / 1e6
        rows += [
            ("Video", f"{estimate.video_seconds / 3600:,.2f} hours ({video})"),
            ("Run time", f"{run} with {counted(estimate.workers, 'worker')}"),
            ("Disk", f"{megabytes:,.2f} MB" if megabytes < 1000 else f"{megabytes / 1000:,.1f} GB"),
            ("Sample", f"{sampled} of video" + f"; likely within {estimate.margin:.0%}" * (estimate.margin >= 0.05)),
        ]
    print_table(rows)


def _print_summary(summary: "Summary", named: set[str]) -> None:
    from indexer.times.seconds import format_length
    from pipelines.cli.progress import note_problem, note_unreadable

    for file in summary.problems:
        if file.path not in named:
            note_problem(file)
    if summary.read:
        states = ", ".join(f"{n:,} {state}" for state, n in Counter(file.state for file in summary.read).most_common())
        captions = counted(sum(file.captions for file in summary.read), "caption")
        took = f"{summary.seconds:.1f} s" if summary.seconds < 100 else format_length(summary.seconds)
        speed = f" ({summary.video_seconds / summary.seconds:.1f}x real time)" if summary.video_seconds else ""
        note(f"Read {counted(len(summary.read), 'file')} ({states}): {captions}")
        note(f"{format_length(summary.video_seconds)} of video in {took}{speed}")
    if summary.unchanged:
        note(f"{counted(len(summary.unchanged), 'file')} unchanged")
    if summary.moved:
        note(f"{counted(summary.moved, 'file')} moved or renamed")
    if summary.replaced:
        which = summary.replaced[0] if len(summary.replaced) == 1 else counted(len(summary.replaced), "file")
        note(f"Other content in {which}: what was read before stays searchable, as missing")
    if summary.missing:
        note(f"{counted(len(summary.missing), 'file')} missing, with captions kept: see `capdex status`")
    if summary.excluded:
        note(f"{counted(len(summary.excluded), 'path')} excluded")
    if summary.skipped:
        kinds = Counter(_kind_of(Path(path)) for path in summary.skipped)
        listed = [f"{n:,} {kind}" for kind, n in kinds.most_common(_KINDS_OF_SKIPPED)]
        listed += ["..."] * (len(kinds) > _KINDS_OF_SKIPPED)
        note(f"{counted(len(summary.skipped), 'file')} skipped ({', '.join(listed)})")
    if not (summary.read or summary.unchanged or summary.missing):
        note("Found no video or picture.")
    note_unreadable({file.path: file.unreadable for file in summary.read + summary.unchanged})


def _kind_of(path: Path) -> str:
    if path.name.startswith("."):
        return "hidden"
    with suppress(OSError):
        if path.is_dir():
            return path.name
        if suffix_of(path.name) in VIDEO and path.stat().st_nlink > 1:
            return "hard-linked"
    return path.suffix.lower() or "without extension"
