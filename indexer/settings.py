"""What a user can set, and where it comes from: defaults < file < flags. config/capdex.toml explains each."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, ClassVar, Literal

from indexer.errors import InputError

DEFAULT_DETECTOR = "neural"


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings of a run.

    It is a plain record, so that workers need not load pydantic; `load_settings` checks it.
    """

    __pydantic_config__: ClassVar = {"extra": "forbid", "allow_inf_nan": False}

    # Where one of these four is None, a known file keeps the value that it was last read with.
    detector: Literal["neural", "tehsin", "ghoshal"] | None = None
    detector_model: Path | None = None
    ocr: Literal["ppocr", "tesseract"] | None = None  # None: the engine that can read `lang`
    lang: str | None = None
    sampling: Literal["adaptive", "keyframes"] = "adaptive"

    jobs: int | None = field(default=None, metadata={"ge": 1, "le": 1024})  # None: one a core
    scheduler: str | None = None
    segment_seconds: float = field(default=60, metadata={"ge": 1})

    max_megapixels: float = field(default=80, metadata={"gt": 0})
    max_lines_per_frame: int = field(default=500, metadata={"gt": 0})
    max_stall_seconds: float = field(default=120, metadata={"gt": 0})
    max_worker_megabytes: int = field(default=4096, metadata={"gt": 0})


def load_settings(file: Path | None = None, **flags: Any) -> Settings:
    """Settings from a TOML file, overridden by each flag that is not None."""
    given = {name: value for name, value in flags.items() if value is not None}
    values = ({} if file is None else _read(file)) | given
    if file is None and all(getattr(Settings, name, None) is value for name, value in given.items()):
        return Settings()  # nothing to check, which spares a run the time that pydantic takes to start
    from pydantic import TypeAdapter, ValidationError

    for choice in ("detector", "ocr", "sampling"):
        if isinstance(values.get(choice), str):
            values[choice] = values[choice].strip().lower()
    try:
        return TypeAdapter(Settings).validate_python(values)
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


def _problem(error: Mapping[str, Any]) -> str:
    import difflib

    name, value = str(error["loc"][0]), error["input"]
    if error["type"] != "unexpected_keyword_argument":
        return f"{name} is {value!r}, but {error['msg'].removeprefix('Input ')}"
    if isinstance(value, dict):
        return f"unknown section [{name}] with {', '.join(value) or 'nothing'} in it: settings stand at the top level"
    close = difflib.get_close_matches(name.lower(), [setting.name for setting in fields(Settings)], n=1)
    return f"unknown setting {name!r}" + (f" (did you mean {close[0]!r}?)" if close else "")
