"""What a trained detector consists of; its file is this record as JSON."""

from typing import Literal, Self

from pydantic import Field, model_validator

from indexer.detect import layout
from indexer.detect.ghoshal import features
from indexer.detect.ghoshal.distributions import TwoClasses
from indexer.detect.parameters import Parameters, Scale

LINE_FEATURES = layout.ARRANGEMENT_FEATURES + layout.SURROUNDINGS_FEATURES + 3
MEAN_SCORE, MEMBERS, AGREEMENT = range(3)  # the first columns of a line's features


class View(Parameters):
    """One way to segment a picture."""

    scale: Scale = 1
    clusters: int = Field(ge=2, le=16)
    texture_weight: float = Field(ge=0, le=10)  # the weight of Eqs. 1 and 2, where each colour channel weighs 1


class Segmenting(Parameters):
    views: tuple[View, ...] = Field(min_length=1, max_length=16)
    min_area: float = 0  # in pixels of a view, like the other limits
    max_area: float = 1e9
    min_height: float = 0


class Model(Parameters):
    """The published variant groups text components into lines. The improved one also classifies those `lines`."""

    detector: Literal["ghoshal"] = "ghoshal"
    trained_on: str = ""
    segmenting: Segmenting
    components: TwoClasses
    lines: TwoClasses | None = None
    min_component_score: float = 0
    min_score: float = 0

    @model_validator(mode="after")
    def _has_every_feature(self) -> Self:
        for classes, count in (self.components, len(features.NAMES)), (self.lines, LINE_FEATURES):
            if classes and not len(classes.text.features) == len(classes.other.features) == count:
                raise ValueError(f"each class needs {count} distributions")
        return self

    def to_bytes(self) -> bytes:
        return self.model_dump_json().encode() + b"\n"

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls.model_validate_json(data)
