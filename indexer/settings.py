"""What a user can set, and where it comes from: defaults < file < flags."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt, ValidationError

from indexer.errors import InputError


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    detector: Literal["neural", "tehsin", "ghoshal"] = "neural"
    detector_model: Path | None = None
    ocr: Literal["ppocr", "tesseract"] | None = None  # None: the engine that can read `lang`
    lang: str | None = None
    sampling: Literal["adaptive", "keyframes"] = "adaptive"

    jobs: PositiveInt | None = None  # None: one a core
    scheduler: str | None = None
    segment_seconds: PositiveFloat = 60

    max_megapixels: PositiveFloat = 80
    max_lines_per_frame: PositiveInt = 500
    max_stall_seconds: PositiveFloat = 120
    max_worker_megabytes: PositiveInt = 4096


def load_settings(file: Path | None = None, **flags: Any) -> Settings:
    """Settings from a TOML file, overridden by each flag that is not None."""
    values: dict[str, Any] = {}
    if file is not None:
        try:
            values = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read the settings in {file}: {error}") from error
    try:
        return Settings(**values | {name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        problems = (
            f"unknown setting {e['loc'][0]!r}" if e["type"] == "extra_forbidden" else f"{e['loc'][0]}: {e['msg']}"
            for e in error.errors()
        )
        raise InputError("; ".join(problems)) from error
