"""What `detect`, `evaluate` and `train` share."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

import typer

if TYPE_CHECKING:
    from indexer.detect import Detector

Name = Annotated[str | None, typer.Option("--detector", metavar="neural|tehsin|ghoshal", help="What finds text.")]
Model = Annotated[Path | None, typer.Option("--detector-model", metavar="FILE", help="Parameters from `capdex train`.")]
Variant = Annotated[
    Literal["improved", "published", "correlated"] | None,
    typer.Option(help="A paper's method with our improvements (the default) or without; correlated is for ghoshal."),
]
PartName = Annotated[
    Literal["all", "training", "validation", "development", "held-out"],
    typer.Option(help="A fixed share of the pictures: 50%, 25%, those two together, or the other 25%."),
]

Item = TypeVar("Item")


def chosen_detector(
    config: Path | None, name: str | None, model: Path | None, variant: str | None
) -> tuple[str, "Detector"]:
    from indexer.settings import DEFAULT_DETECTOR, load_settings
    from pipelines.pictures import picture_detector

    settings = load_settings(config, detector=name, detector_model=model)
    chosen = settings.detector or DEFAULT_DETECTOR
    return chosen, picture_detector(chosen, model if variant else settings.detector_model, variant)


def with_progress(items: Sequence[Item], title: str) -> Iterable[Item]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(items, title, console=console, transient=True) if console.is_terminal else items
