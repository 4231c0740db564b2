"""Trains the head on a stream of new lines. Each is shown several times, and the hard ones most.

Drawing a line and running the backbone cost twice as much as learning from it, so its features are kept for a while.
"""

from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from indexer.ocr.alphabets import NUMBERS, Script
from indexer.ocr.features import Backbone, LinePicture
from scripts.reader.head import FEATURES, LEVELS, Head, columns_of
from scripts.reader.lines import Lines, Sample

_WIDTHS = (6, 9, 12, 16, 20, 24, 28, 33, 39, 46, 56, 72)  # in steps; a batch has lines of one width
_NEW_LINES = 22  # for each update
_BATCHES, _BATCH_STEPS = 3, 460  # of one update
_KEPT_BYTES = 5 << 30
_MATRIX_RATE, _OTHER_RATE = 0.008, 0.002
_WARM_UP, _DECAY_SHARE = 60, 0.6


@dataclass
class Example:
    features: Tensor
    signs: list[int] | None
    script: int
    uses: int = 0
    weight: float = 1.0


class Trainer:
    def __init__(self, lines: Lines, seed: int) -> None:
        torch.manual_seed(seed)
        self.lines, self.head, self.updates = lines, Head(), 0
        self._backbone, self._rng = Backbone(), Random(seed)
        self._kept: dict[int, list[Example]] = {width: [] for width in _WIDTHS}
        self._bytes = 0
        inner = {n: p for n, p in self.head.named_parameters() if p.ndim == 2 and not n.startswith(("signs", "script"))}
        self._matrices = list(inner.values())
        self.momenta = [torch.zeros_like(matrix) for matrix in self._matrices]
        others = [parameter for name, parameter in self.head.named_parameters() if name not in inner]
        self.adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01)
        columns = torch.cat([self._columns(lines.any()) for _ in range(200)])
        self.head.mean, self.head.deviation = columns.mean(0), columns.std(0) + 0.05 * columns.std(0).median()

    def update(self, total: int) -> float:
        """One of `total` updates. Gives the loss for each sign."""
        self.draw(_NEW_LINES)
        shares = [sum(example.weight for example in kept) * width for width, kept in self._kept.items()]
        losses = [self._learn(width) for width in self._rng.choices(_WIDTHS, shares, k=_BATCHES)]
        self.updates += 1
        self._step(min(self.updates / _WARM_UP, 1, 0.01 + (1 - self.updates / total) / _DECAY_SHARE))
        return sum(losses) / len(losses)

    def draw(self, count: int) -> None:
        for _ in range(count):
            sample = self.lines.any()
            features = (self.head.standardised(self._columns(sample)) * LEVELS).round().to(torch.int8).contiguous()
            signs = None
            if sample.signs is not None and len(features) >= 1.6 * len(sample.signs):
                signs = [NUMBERS[sign] for sign in sample.signs]
            kept = self._kept[len(features) // 2]
            kept.append(Example(features, signs, list(Script).index(sample.script)))
            self._bytes += features.numel()
            if self._bytes > _KEPT_BYTES:
                self._bytes -= kept.pop(0).features.numel()

    def _columns(self, sample: Sample) -> Tensor:
        """The line is as wide as at the reader's first look, or as at its second."""
        line, rng = LinePicture(sample.picture), self._rng
        steps = line.quick_steps if rng.random() < 0.5 else line.natural_steps * rng.uniform(0.66, 0.95)
        # A line that is too narrow to spell is mostly widened; the rest teach the script of such lines.
        least = len(sample.signs or "") * (1.1 if rng.random() < 0.85 else 0)
        steps = max(steps, least) * rng.uniform(0.92, 1.08)
        width = min(_WIDTHS, key=lambda width: abs(width - steps))
        return columns_of([torch.from_numpy(stage) for stage in self._backbone.features(line, width)])[0]

    def _learn(self, width: int) -> float:
        kept = self._kept[width]
        count = min(_BATCH_STEPS // width, len(kept))
        weights = np.array([example.weight for example in kept])
        draws = np.random.default_rng(self._rng.getrandbits(32))
        batch = [kept[place] for place in draws.choice(len(kept), count, replace=False, p=weights / weights.sum())]
        unseen = (torch.rand(count, 1, FEATURES) > 0.15) / (0.85 * LEVELS)  # so that no one feature is relied on
        features = torch.stack([example.features for example in batch]).roll(self._rng.choice([-1, 0, 0, 1]), 1)
        signs, scripts = self.head(features.float().mul_(unseen))
        labels = [example.signs or [] for example in batch]
        lengths = torch.tensor([len(label) for label in labels])
        spelling = functional.ctc_loss(
            signs.log_softmax(2).transpose(0, 1),
            torch.tensor([number for label in labels for number in label], dtype=torch.long),
            torch.full((count,), 2 * width),
            lengths,
            reduction="none",
            zero_infinity=True,
        ) * torch.tensor([example.signs is not None for example in batch])
        naming = functional.cross_entropy(scripts, torch.tensor([e.script for e in batch]), reduction="none")
        losses = spelling + 1.5 * naming
        # A line that stays far off is illegible or mislabelled, and must not drown the others.
        (losses / (1 + losses.detach() / 10)).sum().div(_BATCH_STEPS).backward()
        for example, loss in zip(batch, losses.tolist(), strict=True):
            example.uses += 1
            example.weight = (0.12 + min(loss, 3) / 3) * 0.5**example.uses + 1e-4
        return float(spelling.detach().sum() / max(int(lengths.sum()), 1))

    @torch.no_grad()
    def _step(self, rate: float) -> None:
        """Muon (Jordan and others, 2024) for the inner matrices, and AdamW for the rest."""
        torch.nn.utils.clip_grad_norm_(self.head.parameters(), 2.0)
        for matrix, momentum in zip(self._matrices, self.momenta, strict=True):
            assert matrix.grad is not None
            momentum.lerp_(matrix.grad, 0.07)
            scale = rate * _MATRIX_RATE * max(1, matrix.shape[0] / matrix.shape[1]) ** 0.5
            matrix.mul_(1 - rate * _MATRIX_RATE * 0.04).sub_(_orthogonal(matrix.grad.lerp(momentum, 0.93)), alpha=scale)
        self.adam.param_groups[0]["lr"] = rate * _OTHER_RATE
        self.adam.step()
        self.head.zero_grad()


def _orthogonal(matrix: Tensor) -> Tensor:
    """Roughly the nearest orthogonal matrix, by Newton-Schulz steps. PyTorch's is slow on most processors."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-9)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
