"""The whole method: components, their class, their lines."""

from collections.abc import Iterator

from indexer.detect import stages
from indexer.detect.boxes import Array, rescaled
from indexer.detect.components import within_limit
from indexer.detect.ghoshal.candidates import candidate_lines, find_shapes, segment
from indexer.detect.ghoshal.distributions import TwoClasses
from indexer.detect.ghoshal.features import component_features
from indexer.detect.ghoshal.model import MEAN_SCORE, MEMBERS, Model
from indexer.detect.lines import choose_lines, finish
from indexer.detect.scales import score_with_coarse_look
from indexer.model import Box
from indexer.pictures.pixels import Image

SCORE_UNIT = 10  # divides log-likelihood ratios to the scale of an SVM's margin, which `choose_lines` expects


class GhoshalDetector:
    enlargement = 1.2

    def __init__(self, model: Model) -> None:
        self.model = model

    def detect(self, picture: Image) -> list[Box]:
        small = within_limit(picture)
        return finish(rescaled(choose_lines(*self._score(small), self.model.min_score), small, picture), picture.shape)

    def stages(self, picture: Image) -> Iterator[tuple[str, Image]]:
        small = within_limit(picture)
        for number, view in enumerate(self.model.segmenting.views, 1):
            found, kept = segment(small, view, self.model.segmenting)
            yield f"view{number}-clusters", stages.segmented(found.clusters)
            yield f"view{number}-components", stages.painted(found, kept, kept)
            text = self.model.components.score(component_features(found, kept)) > self.model.min_component_score
            yield f"view{number}-text", stages.painted(found, kept[text])
        lines, scores = self._score(small)
        yield "classified", stages.classified(small, lines, scores > self.model.min_score)

    def _score(self, picture: Image) -> tuple[Array, Array]:
        return score_with_coarse_look(picture, self._score_lines) if self.model.lines else self._score_lines(picture)

    def _score_lines(self, picture: Image) -> tuple[Array, Array]:
        shapes = find_shapes(picture, self.model.segmenting)
        scores = self.model.components.score(shapes.features)
        lines, features = candidate_lines(picture, shapes, scores, self.model.min_component_score)
        return lines, line_scores(features, self.model.lines)


def line_scores(features: Array, classes: TwoClasses | None) -> Array:
    """Each line's score. A model without `classes` for lines sums the scores of the line's components."""
    return (classes.score(features) if classes else features[:, MEAN_SCORE] * features[:, MEMBERS]) / SCORE_UNIT
