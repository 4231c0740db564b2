"""What a trained detector consists of, and its NPZ file."""

import io
from dataclasses import dataclass, fields
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field

from indexer.detect import layout
from indexer.detect.parameters import Parameters, Scale
from indexer.detect.tehsin import directions, features
from indexer.detect.tehsin.svm import Svm

LAYOUT_FEATURES = layout.ARRANGEMENT_FEATURES + layout.SURROUNDINGS_FEATURES + 5
ALL_FEATURES = features.FEATURES + LAYOUT_FEATURES + directions.FEATURES


def _rising(ramp: tuple[float, float]) -> tuple[float, float]:
    if not 0 <= ramp[0] < ramp[1]:
        raise ValueError("a ramp must rise")
    return ramp


Ramp = Annotated[tuple[float, float], AfterValidator(_rising)]


class View(Parameters):
    """One way to split a picture."""

    scale: Scale = 1
    window: int = Field(default=20, ge=0, le=200)  # C of Eq. 5, in pixels; 0 leaves the contrast as it is
    min_deviation: float = Field(default=20, ge=1)  # grey levels; keeps Eq. 5 from stretching the noise of flat areas
    clusters: int | None = Field(default=None, ge=2, le=16)  # None: chosen from the picture's texture


class Recipe(Parameters):
    """Everything but the support vectors."""

    detector: Literal["tehsin"] = "tehsin"
    trained_on: str = ""
    views: tuple[View, ...] = Field(default=(View(),), min_length=1, max_length=16)
    k_weights: tuple[float, float, float] = (0, 0, 0)
    k_threshold: float = 0
    max_stroke_variation: float = 10
    min_area: float = 0
    ramps: tuple[Ramp, Ramp, Ramp, Ramp] = ((10, 25), (0.35, 0.65), (0.3, 0.55), (0.9, 1.5))
    clusters_apart: bool = False  # never merge components of different clusters
    min_screen_score: float = 0
    min_score: float = 0


@dataclass(frozen=True, slots=True)
class Model:
    """The published variant has one SVM on six features. In the improved one, `screen` first drops most candidates."""

    recipe: Recipe
    svm: Svm
    screen: Svm | None = None

    def to_bytes(self) -> bytes:
        machines = {"svm": self.svm} | ({"screen": self.screen} if self.screen else {})
        arrays = {f"{name}_{f.name}": getattr(svm, f.name) for name, svm in machines.items() for f in fields(Svm)}
        arrays = {name: array.astype(np.float16 if array.ndim == 2 else np.float32) for name, array in arrays.items()}
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, recipe=self.recipe.model_dump_json().encode(), **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as file:

            def machine(name: str, width: int) -> Svm:
                arrays = [file[f"{name}_{field.name}"].astype(np.float32) for field in fields(Svm)]
                count = arrays[3].size
                shapes = [(width,), (width,), (count, width), (count,), (1,)]
                if [array.shape for array in arrays] != shapes or not all(np.isfinite(a).all() for a in arrays):
                    raise ValueError(f"its {name} does not fit the detector's {width} features")
                return Svm(*arrays)

            recipe = Recipe.model_validate_json(file["recipe"].tobytes())
            if "screen_bias" in file:
                return cls(recipe, machine("svm", ALL_FEATURES), machine("screen", LAYOUT_FEATURES))
            return cls(recipe, machine("svm", features.FEATURES))
