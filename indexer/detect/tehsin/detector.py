"""The whole method: candidates, their features, the SVM's verdict."""

from collections.abc import Iterator

import numpy as np

from indexer.detect import stages
from indexer.detect.boxes import Array, rescaled
from indexer.detect.components import within_limit
from indexer.detect.lines import choose_lines, finish
from indexer.detect.tehsin.candidates import Candidates
from indexer.detect.tehsin.model import Model
from indexer.model import Box
from indexer.pixels import Image

SCREEN_SHARE = 0.4  # of a candidate's final score; the two machines make different mistakes


class TehsinDetector:
    def __init__(self, model: Model) -> None:
        self.model = model

    def detect(self, picture: Image) -> list[Box]:
        small = within_limit(picture)
        boxes, scores = self._score(Candidates(small, self.model.recipe))
        lines = text_lines(boxes, scores, self.model.recipe.min_score, joined=self.model.screen is not None)
        return finish(rescaled(lines, small, picture), picture.shape)

    def stages(self, picture: Image) -> Iterator[tuple[str, Image]]:
        small = within_limit(picture)
        candidates = Candidates(small, self.model.recipe)
        for number, (view, split) in enumerate(zip(self.model.recipe.views, candidates.splits, strict=True), 1):
            if view.window:
                yield f"view{number}-stretched", split.stretched
            yield f"view{number}-clusters", stages.segmented(split.components.clusters)
            yield f"view{number}-filtered", stages.painted(split.components, split.kept)
            yield f"view{number}-merged", stages.painted(split.components, split.kept, split.group)
        boxes, scores = self._score(candidates)
        yield "classified", stages.classified(small, boxes, scores > self.model.recipe.min_score)

    def _score(self, candidates: Candidates) -> tuple[Array, Array]:
        if self.model.screen is None:
            return candidates.boxes, self.model.svm.score(candidates.paper_features(np.arange(len(candidates.boxes))))
        layout = candidates.layout_features()
        first = self.model.screen.score(layout)
        chosen = np.flatnonzero(first > self.model.recipe.min_screen_score)
        return candidates.boxes[chosen], blend(
            first[chosen], self.model.svm.score(candidates.all_features(chosen, layout))
        )


def blend(screen_scores: Array, scores: Array) -> Array:
    return SCREEN_SHARE * screen_scores + (1 - SCREEN_SHARE) * scores


def text_lines(boxes: Array, scores: Array, min_score: float, joined: bool) -> Array:
    """As published, each group that the SVM accepts is a result; improved, the groups are `joined` into lines."""
    return choose_lines(boxes, scores, min_score) if joined else boxes[scores > min_score]
