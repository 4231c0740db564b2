"""The network that is trained: PP-OCRv6's features of a line -> the line's signs, and its script."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from indexer.ocr.alphabets import SIGNS, Script
from indexer.ocr.features import HEIGHT, QUICK_HEIGHT

# The backbone's stages: their channels, and the rows of the picture that make one row of the stage.
STAGES = {"early": (96, 4), "middle": (192, 8), "late": (384, 16)}
LEVELS = 16  # training keeps features as bytes, with this many levels to a standard deviation
_WIDTH = 256  # numbers that describe one step, which is two columns of features


class Neighbours(nn.Module):
    """Mixes each step with the one on either side."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(_WIDTH)
        self.mix, self.back = nn.Linear(3 * _WIDTH, _WIDTH), nn.Linear(_WIDTH, _WIDTH)

    def forward(self, steps: Tensor) -> Tensor:
        padded = functional.pad(self.norm(steps), (0, 0, 1, 1))
        three = torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], dim=2)
        return steps + self.back(functional.gelu(self.mix(three)))


class Entry(nn.Module):
    """The first layers, which turn columns of features into steps. Each height of picture has its own."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, height: int, column_size: int, mixings: int) -> None:
        super().__init__()
        features = sum(channels * height // rows for channels, rows in STAGES.values())
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("deviation", torch.ones(features))
        self.column, self.pair = nn.Linear(features, column_size), nn.Linear(2 * column_size, _WIDTH)
        self.near = nn.Sequential(*(Neighbours() for _ in range(mixings)))

    def standardised(self, columns: Tensor) -> Tensor:
        return ((columns - self.mean) / self.deviation).clamp(-127 / LEVELS, 127 / LEVELS)

    def forward(self, columns: Tensor) -> Tensor:
        pairs = functional.gelu(self.column(columns)).reshape(columns.shape[0], -1, self.pair.in_features)
        return self.near(self.pair(pairs))


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # Every line gets the quick look, so its entry is the smaller one.
        self.quick, self.close = Entry(QUICK_HEIGHT, 176, mixings=0), Entry(HEIGHT, 224, mixings=1)
        self.entries = {QUICK_HEIGHT: self.quick, HEIGHT: self.close}
        self.near = nn.Sequential(Neighbours(), Neighbours())
        self.before_memory, self.last_norm = nn.LayerNorm(_WIDTH), nn.LayerNorm(_WIDTH)
        self.memory = nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True, bidirectional=True)
        self.halves = nn.Linear(_WIDTH, 2 * 192)
        self.signs = nn.Linear(192, len(SIGNS))
        self.hints, self.script = nn.Linear(_WIDTH, 48), nn.Linear(2 * 48, len(Script))

    def forward(self, columns: Tensor, height: int) -> tuple[Tensor, Tensor]:
        """Lines x columns x standardised features -> each column's scores for signs, and each line's for scripts."""
        return self.scores(self.entries[height](columns))

    def scores(self, steps: Tensor) -> tuple[Tensor, Tensor]:
        steps = self.near(steps)
        steps = self.last_norm(steps + self.memory(self.before_memory(steps))[0])
        hints = self.hints(steps)
        signs = self.signs(functional.gelu(self.halves(steps)).reshape(steps.shape[0], -1, 192))
        return signs, self.script(torch.cat([hints.mean(1), hints.amax(1)], dim=1))


def columns_of(stages: list[Tensor]) -> Tensor:
    """The backbone's stages -> lines x columns x features."""
    return torch.cat([stage.flatten(1, 2) for stage in stages], dim=1).transpose(1, 2)
