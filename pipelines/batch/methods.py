"""Chooses the settings that a file is read with: those given now, and otherwise those it was read with before."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from indexer.errors import CapdexError, InputError
from indexer.ocr.languages import check_engine, choose_engine, language_codes
from indexer.settings import DEFAULT_DETECTOR, Settings
from indexer.store.rows import VideoRow

KEPT = ("detector", "detector_model", "ocr", "lang")


class Method(NamedTuple):
    settings: Settings
    kept: str  # the settings that the archive keeps for the file, as JSON
    recipe: str
    problem: str | None = None  # why a file cannot be read in this way here


class Methods:
    """The methods of one run. Raises CapdexError if the given settings cannot work."""

    def __init__(self, given: Settings) -> None:
        self.any_given = bool(_chosen(given))
        self._given = given
        _method(given)  # raises if the settings cannot work
        self._continued = cache(self._continue)

    def of(self, record: VideoRow | None, folder: Mapping[str, Any] | None = None) -> Method:
        """The method for a file. `folder` has its folder's settings, which the file's own kept settings override."""
        return self._continued(record and (record.settings, record.recipe), tuple((folder or {}).items()))

    def _continue(self, own: tuple[str | None, str] | None, folder: tuple[tuple[str, Any], ...]) -> Method:
        given = replace(self._given, **{name: value for name, value in folder if name not in KEPT})
        if own is None:
            earlier = {name: value for name, value in folder if name in KEPT}
        else:
            earlier = _from_recipe(own[1]) if own[0] is None else json.loads(own[0])
        chosen = combined(earlier, given)
        model = chosen.get("detector_model")
        values: dict[str, Any] = chosen | {"detector_model": Path(model) if model else None}
        settings = replace(given, **values)
        try:
            if model == "":
                raise InputError("the archive does not say where its detector model is; name it with --detector-model")
            return _method(settings)
        except CapdexError as error:
            return Method(settings, json.dumps(chosen), "", f"it keeps its earlier settings, but {error}")


def combined(earlier: Mapping[str, Any], given: Settings) -> dict[str, Any]:
    """The earlier kept settings, overridden by those given now."""
    earlier = dict(earlier)
    if given.detector:
        earlier.pop("detector_model", None)  # naming a detector alone selects its shipped parameters
    if earlier.get("ocr") == "ppocr" and given.lang:
        del earlier["ocr"]  # so that the engine is chosen anew for the given language
    if given.ocr == "ppocr":
        earlier.pop("lang", None)  # it needs no language, and may not know the earlier one
    return earlier | _chosen(given)


def recipe_of(settings: Settings) -> str:
    """The settings, apart from sampling, that decide what is read. The same recipe gives the same captions."""
    recipe = {"detector": settings.detector or DEFAULT_DETECTOR, "ocr": choose_engine(settings.ocr, settings.lang)}
    if settings.lang or recipe["ocr"] == "tesseract":  # Tesseract reads English unless told otherwise
        recipe["lang"] = "+".join(language_codes(settings.lang))
    if model := settings.detector_model:
        try:
            recipe["detector_model"] = hashlib.sha256(Path(model).read_bytes()).hexdigest()[:32]
        except OSError as error:
            raise InputError(f"cannot read the detector model {model}: {error.strerror}") from error
    return json.dumps(recipe)


def _method(settings: Settings) -> Method:
    if not settings.scheduler:  # a cluster's workers check their own machines
        check_engine(settings.ocr, settings.lang)
    return Method(settings, json.dumps(_chosen(settings)), recipe_of(settings))


def _chosen(settings: Settings) -> dict[str, Any]:
    return {name: str(value) for name in KEPT if (value := getattr(settings, name))}


def _from_recipe(recipe: str) -> dict[str, Any]:
    """The settings of a file from format 1, which has a model's hash but not its path."""
    chosen = {name: value for name, value in json.loads(recipe).items() if value not in (DEFAULT_DETECTOR, "ppocr")}
    return chosen | {"detector_model": ""} if "detector_model" in chosen else chosen
