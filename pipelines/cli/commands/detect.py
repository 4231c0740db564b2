"""`capdex detect`."""

from pathlib import Path
from typing import Annotated

import typer

from indexer.errors import InputError
from pipelines.cli import detecting as shared
from pipelines.cli.options import SOME_FILES_FAILED, Config, Json
from pipelines.cli.output import counted, note, plain, print_json, print_table


def run(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="PNG, JPEG, GIF, WebP, TIFF or BMP files.")],
    detector: shared.Name = None,
    variant: shared.Variant = None,
    detector_model: shared.Model = None,
    draw: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save each picture with its boxes, and each step to them.")
    ] = None,
    as_json: Json = False,
    config: Config = None,
) -> None:
    """Find the lines of text in pictures: left, top, right and bottom of each."""
    from indexer.pictures.files import load_picture
    from pipelines.pictures import Drawings

    _, finder = shared.chosen_detector(config, detector, detector_model, variant)
    drawings = Drawings(draw) if draw else None
    failed = 0
    for image in images:
        try:
            picture = load_picture(Path(image))
        except InputError as error:
            note(f"capdex: {error}")
            failed += 1
            continue
        boxes = finder.detect(picture)
        if as_json:
            print_json([{"image": image, "boxes": boxes}])
        else:
            print(plain(f"{image}: {counted(len(boxes), 'line')}"))
            print_table((["", *box] for box in boxes), right=range(5))
        if drawings:
            drawings.save(Path(image), picture, boxes, finder)
    if failed:
        raise typer.Exit(SOME_FILES_FAILED if failed < len(images) else InputError.exit_code)
