"""The whole method: candidates, their features, the SVM's verdict."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from indexer.detect import stages
from indexer.detect.boxes import Array, rescaled
from indexer.detect.components import within_limit
from indexer.detect.lines import choose_lines, finish
from indexer.detect.scales import score_with_coarse_look
from indexer.detect.tehsin.candidates import Candidates
from indexer.detect.tehsin.model import Model
from indexer.detect.tehsin.svm import Svm
from indexer.model import Box
from indexer.pictures.pixels import Image

SCREEN_SHARE = 0.4  # the first SVM's share of the final score; the two SVMs make different mistakes
MAX_DESCRIBED = 400  # candidates that the second SVM scores; on a page of text the surest others keep their first score


class TehsinDetector:
    enlargement = 1.2

    def __init__(self, model: Model) -> None:
        self.model = model

    def detect(self, picture: Image) -> list[Box]:
        small = within_limit(picture)
        boxes, scores = self._score(small)
        lines = text_lines(boxes, scores, self.model.recipe.min_score, joined=self.model.screen is not None)
        return finish(rescaled(lines, small, picture), picture.shape)

    def stages(self, picture: Image) -> Iterator[tuple[str, Image]]:
        small = within_limit(picture)
        candidates = Candidates(small, self.model.recipe)
        for number, (view, split) in enumerate(zip(self.model.recipe.views, candidates.splits, strict=True), 1):
            if view.window:
                yield f"view{number}-stretched", split.stretched
            yield f"view{number}-clusters", stages.segmented(split.components.clusters)
            components, kept = split.components, split.kept
            yield f"view{number}-filtered", stages.painted(components, kept, components.cluster[kept])
            yield f"view{number}-merged", stages.painted(components, kept, split.group)
        boxes, scores = self._score(small)
        yield "classified", stages.classified(small, boxes, scores > self.model.recipe.min_score)

    def _score(self, picture: Image) -> tuple[Array, Array]:
        if self.model.screen is not None:
            return score_with_coarse_look(picture, partial(self._score_in_two_steps, self.model.screen))
        candidates = Candidates(picture, self.model.recipe)
        return candidates.boxes, self.model.svm.score(candidates.paper_features(np.arange(len(candidates.boxes))))

    def _score_in_two_steps(self, screen: Svm, picture: Image) -> tuple[Array, Array]:
        candidates = Candidates(picture, self.model.recipe)
        layout = candidates.layout_features()
        scores = screen.score(layout)
        passed = np.flatnonzero(scores > self.model.recipe.min_screen_score)
        doubtful = passed[np.argsort(np.abs(scores[passed]), kind="stable")[:MAX_DESCRIBED]]
        scores[doubtful] = blend(scores[doubtful], self.model.svm.score(candidates.all_features(doubtful, layout)))
        return candidates.boxes[passed], scores[passed]


def blend(screen_scores: Array, scores: Array) -> Array:
    return SCREEN_SHARE * screen_scores + (1 - SCREEN_SHARE) * scores


def text_lines(boxes: Array, scores: Array, min_score: float, joined: bool) -> Array:
    """The published variant returns each group that the SVM accepts. In the improved one they are `joined`."""
    return choose_lines(boxes, scores, min_score) if joined else boxes[scores > min_score]
