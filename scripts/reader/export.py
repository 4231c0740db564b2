"""Writes the trained head as ONNX, with 8-bit weights."""

import logging
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from indexer.ocr.features import QUICK_HEIGHT
from scripts.reader.head import Head, columns_of

_STAGES = {"early": (96, QUICK_HEIGHT // 4), "middle": (192, QUICK_HEIGHT // 8), "late": (384, QUICK_HEIGHT // 16)}


class Whole(nn.Module):
    """The head as the reader calls it: the backbone's stages of one line -> probabilities."""

    def __init__(self, head: Head) -> None:
        super().__init__()
        self.head = head

    def forward(self, *stages: Tensor) -> tuple[Tensor, Tensor]:
        signs, scripts = self.head(self.head.standardised(columns_of(list(stages))))
        return signs[0].softmax(1), scripts[0].softmax(0)


def export(head: Head, target: Path) -> None:
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        exact = Path(folder, "exact.onnx")
        torch.onnx.export(
            Whole(head).eval(),
            tuple(torch.zeros(1, *shape, 20) for shape in _STAGES.values()),
            exact,
            input_names=list(_STAGES),
            output_names=["signs", "scripts"],
            dynamic_axes={**{name: {3: "columns"} for name in _STAGES}, "signs": {0: "columns"}},
            opset_version=20,
            dynamo=False,
        )
        logging.getLogger().setLevel(logging.ERROR)  # it warns of each tensor of integers
        # Seven bits, in truth: with eight, processors without VNNI saturate their sums.
        quantize_dynamic(exact, target, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
