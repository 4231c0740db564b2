"""Trains the network on a stream of newly drawn lines.

Drawing a line and running the backbone cost three times as much as learning from it. So the features of recent lines
are kept, and each line is shown several times: the hard ones most often.
"""

from copy import deepcopy
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from indexer.ocr.alphabets import NUMBERS, Script
from indexer.ocr.features import HEIGHT, QUICK_HEIGHT, Backbone, LinePicture
from scripts.reader.head import LEVELS, Head, columns_of
from scripts.reader.lines import Lines, Sample

_WIDTHS = (6, 9, 12, 16, 20, 24, 28, 33, 39, 46, 56, 72)  # in steps
_NEW_LINES = 20  # drawn for each update
_BATCHES, _BATCH_STEPS = 4, 380  # the batches of one update, and the summed width of a batch's lines
_KEPT_BYTES = 4 << 30
_MATRIX_RATE, _OTHER_RATE = 0.006, 0.0015
_WARM_UP = 60  # updates over which the learning rate rises
_DECAY_SHARE = 0.85  # the last share of the updates, over which it falls
_AVERAGED_UPDATES = 150  # the result is a running mean of the weights over about this many updates
_DROPOUT = 0.15  # the share of features that are hidden from a line, so that no single one is relied on
_COLUMNS_A_SIGN = 1.6  # a line that is squeezed into fewer teaches only its script
# The share of a script's lines that are shown at the close look's height. The reader seldom needs it for these three.
_CLOSE_SHARES = {Script.LATIN: 0.3, Script.HAN: 0.25, Script.SCENERY: 0.3}
_USUAL_CLOSE_SHARE = 0.58


class Size(NamedTuple):
    """The size that a line is scaled to. All lines of a batch have the same."""

    height: int
    steps: int


@dataclass
class Example:
    features: Tensor
    signs: list[int] | None
    script: int
    uses: int = 0
    weight: float = 1.0  # its odds of being shown again


class Trainer:
    """`average` is the trained network."""

    def __init__(self, lines: Lines, seed: int, head: Head | None = None) -> None:
        torch.manual_seed(seed)
        self.lines, self.updates = lines, 0
        self._backbone, self._rng = Backbone(), Random(seed)
        self.head = head or self._new_head()
        self.average = deepcopy(self.head)
        self._kept: dict[Size, list[Example]] = {Size(*size): [] for size in product(self.head.entries, _WIDTHS)}
        self._bytes = 0
        inner = {n: p for n, p in self.head.named_parameters() if p.ndim == 2 and not n.startswith(("signs", "script"))}
        self._momenta = {matrix: torch.zeros_like(matrix) for matrix in inner.values()}
        others = [parameter for name, parameter in self.head.named_parameters() if name not in inner]
        self._adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01)
        self._draw(30 * _NEW_LINES)

    def update(self, total: int) -> float:
        """Makes one of `total` updates, and returns the mean loss of a sign."""
        self._draw(_NEW_LINES)
        shares = [sum(example.weight for example in kept) * size.steps for size, kept in self._kept.items()]
        losses = [self._learn(size) for size in self._rng.choices(list(self._kept), shares, k=_BATCHES)]
        self.updates += 1
        self._step(min(self.updates / _WARM_UP, 1, 0.01 + (1 - self.updates / total) / _DECAY_SHARE))
        return sum(losses) / len(losses)

    def _new_head(self) -> Head:
        head = Head()
        for height, entry in head.entries.items():
            lines = [LinePicture(self.lines.any().picture) for _ in range(200)]
            columns = torch.cat([self._columns(line, Size(height, round(line.quick_steps))) for line in lines])
            entry.mean, entry.deviation = columns.mean(0), columns.std(0) + 0.05 * columns.std(0).median()
        return head

    def _draw(self, count: int) -> None:
        for _ in range(count):
            sample = self.lines.any()
            line = LinePicture(sample.picture)
            size = self._size(sample, line)
            standardised = self.head.entries[size.height].standardised(self._columns(line, size))
            features = (standardised * LEVELS).round().to(torch.int8).contiguous()
            signs = None
            if sample.signs is not None and len(features) >= _COLUMNS_A_SIGN * len(sample.signs):
                signs = [NUMBERS[sign] for sign in sample.signs]
            self._kept[size].append(Example(features, signs, list(Script).index(sample.script)))
            self._bytes += features.numel()
            if self._bytes > _KEPT_BYTES:
                self._bytes -= self._kept[size].pop(0).features.numel()

    def _size(self, sample: Sample, line: LinePicture) -> Size:
        """About that of the reader's quick look or of its close look."""
        rng = self._rng
        if rng.random() < _CLOSE_SHARES.get(sample.script, _USUAL_CLOSE_SHARE):
            height, steps = HEIGHT, max(line.natural_steps * rng.uniform(0.78, 1.02), line.quick_steps)
        else:
            height, steps = QUICK_HEIGHT, line.quick_steps
        if rng.random() < 0.85:  # most lines that are too narrow to spell are widened
            steps = max(steps, 1.1 * len(sample.signs or ""))
        steps *= rng.uniform(0.92, 1.08)
        return Size(height, min(_WIDTHS, key=lambda width: abs(width - steps)))

    def _columns(self, line: LinePicture, size: Size) -> Tensor:
        stages = self._backbone.features(line, size.steps, size.height)
        return columns_of([torch.from_numpy(stage) for stage in stages])[0]

    def _learn(self, size: Size) -> float:
        """Adds the gradients of one batch."""
        kept = self._kept[size]
        count = min(_BATCH_STEPS // size.steps, len(kept))
        weights = np.array([example.weight for example in kept])
        draws = np.random.default_rng(self._rng.getrandbits(32))
        batch = [kept[place] for place in draws.choice(len(kept), count, replace=False, p=weights / weights.sum())]
        features = torch.stack([example.features for example in batch]).roll(self._rng.choice([-1, 0, 0, 1]), 1)
        shown = (torch.rand(count, 1, features.shape[2]) > _DROPOUT) / ((1 - _DROPOUT) * LEVELS)
        signs, scripts = self.head(features.float().mul_(shown), size.height)
        labels = [example.signs or [] for example in batch]
        lengths = torch.tensor([len(label) for label in labels])
        spelling = functional.ctc_loss(
            signs.log_softmax(2).transpose(0, 1),
            torch.tensor([number for label in labels for number in label], dtype=torch.long),
            torch.full((count,), 2 * size.steps),
            lengths,
            reduction="none",
            zero_infinity=True,
        ) * torch.tensor([example.signs is not None for example in batch])
        naming = functional.cross_entropy(scripts, torch.tensor([e.script for e in batch]), reduction="none")
        losses = spelling + 1.5 * naming
        # A line with a huge loss is illegible, and must not outweigh the others.
        (losses / (1 + losses.detach() / 10)).sum().div(_BATCH_STEPS).backward()
        for example, loss in zip(batch, losses.tolist(), strict=True):
            example.uses += 1
            example.weight = (0.12 + min(loss, 3) / 3) * 0.5**example.uses + 1e-4
        return float(spelling.detach().sum() / max(int(lengths.sum()), 1))

    @torch.no_grad()
    def _step(self, rate: float) -> None:
        """Muon (Jordan and others, 2024) for the inner matrices, and AdamW for the rest."""
        torch.nn.utils.clip_grad_norm_(self.head.parameters(), 2.0)
        for matrix, momentum in self._momenta.items():
            if matrix.grad is not None:  # an entry has none if no batch was of its height
                momentum.lerp_(matrix.grad, 0.07)
                scale = rate * _MATRIX_RATE * max(1, matrix.shape[0] / matrix.shape[1]) ** 0.5
                direction = _orthogonal(matrix.grad.lerp(momentum, 0.93))
                matrix.mul_(1 - rate * _MATRIX_RATE * 0.04).sub_(direction, alpha=scale)
        self._adam.param_groups[0]["lr"] = rate * _OTHER_RATE
        self._adam.step()
        self.head.zero_grad()
        for mean, parameter in zip(self.average.parameters(), self.head.parameters(), strict=True):
            mean.lerp_(parameter, max(1 / _AVERAGED_UPDATES, 5 / (self.updates + 4)))


def _orthogonal(matrix: Tensor) -> Tensor:
    """Roughly the nearest orthogonal matrix, by Newton-Schulz steps. PyTorch's Muon is slow on most processors."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-9)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
