"""The network: PP-OCRv6's features of a line -> its signs, and its script."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from indexer.ocr.alphabets import SIGNS, Script

FEATURES = 3 * 768  # of a column: three stages, each with as many channels x rows
LEVELS = 16  # features are kept as bytes, with this many levels to a standard deviation
_COLUMN, _WIDTH = 176, 256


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


class Head(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(FEATURES))
        self.register_buffer("deviation", torch.ones(FEATURES))
        self.column, self.pair = nn.Linear(FEATURES, _COLUMN), nn.Linear(2 * _COLUMN, _WIDTH)
        self.near = nn.Sequential(Neighbours(), Neighbours())
        self.before_memory, self.last_norm = nn.LayerNorm(_WIDTH), nn.LayerNorm(_WIDTH)
        self.memory = nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True, bidirectional=True)
        self.halves = nn.Linear(_WIDTH, 2 * 192)
        self.signs = nn.Linear(192, len(SIGNS))
        self.hints, self.script = nn.Linear(_WIDTH, 48), nn.Linear(2 * 48, len(Script))

    def standardised(self, columns: Tensor) -> Tensor:
        return ((columns - self.mean) / self.deviation).clamp(-127 / LEVELS, 127 / LEVELS)

    def forward(self, columns: Tensor) -> tuple[Tensor, Tensor]:
        """Lines x columns x standardised features -> each column's scores for signs, and each line's for scripts."""
        lines = columns.shape[0]
        steps = self.near(self.pair(functional.gelu(self.column(columns)).reshape(lines, -1, 2 * _COLUMN)))
        steps = self.last_norm(steps + self.memory(self.before_memory(steps))[0])
        hints = self.hints(steps)
        signs = self.signs(functional.gelu(self.halves(steps)).reshape(lines, -1, 192))
        return signs, self.script(torch.cat([hints.mean(1), hints.amax(1)], dim=1))


def columns_of(stages: list[Tensor]) -> Tensor:
    return torch.cat([stage.flatten(1, 2) for stage in stages], dim=1).transpose(1, 2)
