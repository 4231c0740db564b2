"""Writes the trained network as ONNX: with 8-bit weights for the package, and as it is for the test of those."""

import logging
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from scripts.reader.head import STAGES, Entry, Head, columns_of


class _EntryPart(nn.Module):
    """The backbone's stages -> steps."""

    def __init__(self, entry: Entry) -> None:
        super().__init__()
        self.entry = entry

    def forward(self, *stages: Tensor) -> Tensor:
        return self.entry(self.entry.standardised(columns_of(list(stages))))


class _SharedPart(nn.Module):
    """Steps -> the chances of each sign in each column, and of each script."""

    def __init__(self, head: Head) -> None:
        super().__init__()
        self.head = head

    def forward(self, steps: Tensor) -> tuple[Tensor, Tensor]:
        signs, scripts = self.head.scores(steps)
        return signs[0].softmax(1), scripts[0].softmax(0)


def export(head: Head, shipped: Path, originals: Path) -> None:
    """Each of the two folders gets a file for each entry, and one for the layers that the entries share."""
    logging.getLogger().setLevel(logging.ERROR)  # the quantiser warns of each tensor of integers
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"), torch.no_grad():
        for height, entry in head.entries.items():
            stages = {name: torch.zeros(1, channels, height // rows, 20) for name, (channels, rows) in STAGES.items()}
            _write(_EntryPart(entry), stages, ["steps"], 3, Path(folder, f"entry{height}.onnx"))
        steps = _EntryPart(entry)(*stages.values())
        _write(_SharedPart(head), {"steps": steps}, ["signs", "scripts"], 1, Path(folder, "scripts.onnx"))
        for exact in Path(folder).iterdir():
            onnx.save(_halved(onnx.load(exact)), originals / exact.name)
            # reduce_range leaves one bit unused. Without that, sums overflow on processors that lack VNNI.
            target = shipped / exact.name
            quantize_dynamic(exact, target, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)


def _write(part: nn.Module, inputs: dict[str, Tensor], outputs: list[str], width_axis: int, target: Path) -> None:
    torch.onnx.export(
        part.eval(),
        tuple(inputs.values()),
        target,
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes={name: {width_axis: "width"} for name in inputs},
        opset_version=20,
        dynamo=False,
    )


def _halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Stores the weights as 16-bit floats, to keep the repository small. The network still computes with 32."""
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT:
            name, stored = tensor.name, f"{tensor.name}_16"
            tensor.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(tensor).astype(np.float16), stored))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [stored], [name], to=onnx.TensorProto.FLOAT))
    return model
