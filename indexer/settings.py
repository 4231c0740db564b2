"""What a user can set, and where it comes from: defaults < file < flags. config/capdex.toml explains each."""

import difflib
import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError, field_validator
from pydantic_core import ErrorDetails

from indexer.errors import InputError


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    detector: Literal["neural", "tehsin", "ghoshal"] = "neural"
    detector_model: Path | None = None
    ocr: Literal["ppocr", "tesseract"] | None = None  # None: the engine that can read `lang`
    lang: str | None = None
    sampling: Literal["adaptive", "keyframes"] = "adaptive"

    jobs: int | None = Field(default=None, ge=1, le=1024)  # None: one a core
    scheduler: str | None = None
    segment_seconds: float = Field(default=60, ge=1)

    max_megapixels: PositiveFloat = 80
    max_lines_per_frame: PositiveInt = 500
    max_stall_seconds: PositiveFloat = 120
    max_worker_megabytes: PositiveInt = 4096

    @field_validator("detector", "ocr", "sampling", mode="before")
    @classmethod
    def _in_any_case(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else value


def load_settings(file: Path | None = None, **flags: Any) -> Settings:
    """Settings from a TOML file, overridden by each flag that is not None."""
    from_file = {} if file is None else _read(file)
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        return Settings.model_validate(from_file | given)
    except ValidationError as error:
        problems = (_problem(e) if e["loc"][0] in given else f"{file}: {_problem(e)}" for e in error.errors())
        raise InputError("; ".join(problems)) from error


def _read(file: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"cannot read the settings in {file}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"cannot read the settings in {file}: save it as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f'{file} is not TOML: {error}; write lines like jobs = 4 and lang = "rus"') from error
    if isinstance(model := values.get("detector_model"), str):
        values["detector_model"] = file.parent / Path(model).expanduser()
    return values


def _problem(error: ErrorDetails) -> str:
    name, value = str(error["loc"][0]), error["input"]
    if error["type"] != "extra_forbidden":
        return f"{name} is {value!r}, but {error['msg'].removeprefix('Input ')}"
    if isinstance(value, dict):
        return f"unknown section [{name}] with {', '.join(value) or 'nothing'} in it: settings stand at the top level"
    close = difflib.get_close_matches(name.lower(), Settings.model_fields, n=1)
    return f"unknown setting {name!r}" + (f" (did you mean {close[0]!r}?)" if close else "")
