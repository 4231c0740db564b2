"""Rewrites a PP-OCRv6 network so that its widest layers multiply 8-bit integers.

Most of the work is in blocks of 1x1 convolution, GELU, 1x1 convolution. As matrix products with weights scaled per
column and inputs scaled on the fly, they need no calibration data and run about three times faster.
"""

from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import NodeProto, helper, numpy_helper

from indexer.writing import is_unspaced

if TYPE_CHECKING:
    from indexer.networks.loading import Part

_Weights = dict[str, NDArray[np.generic]]

_BLOCK = ["Conv", "Div", "Erf", "Add", "Mul", "Mul", "Conv"]  # the five in the middle spell GELU
_MIN_CHANNELS = 96  # narrower blocks gain less than their transposes cost
_MIN_CLASSES = 1000  # the reader's last layer; its attention layers are small
_WEIGHT_LIMIT = 63  # 7 bits: with 8, processors without VNNI saturate their 16-bit sums
_EXTENSIONS = "com.microsoft"


def quantised(path: Path, part: "Part") -> bytes:
    model = onnx.load(path)
    weights: _Weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    if part == "latin":
        _drop_unspaced_classes(model, weights)
    nodes = _with_integer_products(_for_any_height(_simplified(model.graph, weights)), weights)
    inputs, outputs = [model.graph.input[0].name], [model.graph.output[0].name]
    if part != "det":
        # Each stage of the reader's backbone ends where the rows are halved, or at last averaged.
        ends = [number for number, node in enumerate(nodes) if _ends_stage(node)]
        stages = [nodes[end].input[0] for end in ends]
        if part == "features":
            nodes, outputs = nodes[: ends[-1]], stages
        else:
            nodes, inputs = nodes[ends[-1] :], stages[-1:]
    used = {name for node in nodes for name in node.input}
    tensors = [numpy_helper.from_array(array, name) for name, array in weights.items() if name in used]
    rewritten = helper.make_model(
        helper.make_graph(nodes, path.stem, _of_any_shape(inputs), _of_any_shape(outputs), tensors),
        opset_imports=[*model.opset_import, helper.make_opsetid(_EXTENSIONS, 1)],
        ir_version=model.ir_version,
    )
    rewritten.metadata_props.extend(model.metadata_props)
    return rewritten.SerializeToString()


def _drop_unspaced_classes(model: onnx.ModelProto, weights: _Weights) -> None:
    """The reader's classes are the blank, the characters that its metadata lists, and the space."""
    listed = next(entry for entry in model.metadata_props if entry.key == "character")
    characters = listed.value.splitlines()
    kept = [True, *(not is_unspaced(character) for character in characters), True]
    listed.value = "\n".join(compress(characters, kept[1:]))
    weights.update({name: array[..., kept] for name, array in weights.items() if array.shape[-1:] == (len(kept),)})


def _ends_stage(node: NodeProto) -> bool:
    halves_rows = any(field.name == "strides" and list(field.ints) == [2, 1] for field in node.attribute)
    return halves_rows or node.output[0].endswith(".row")


def _of_any_shape(names: list[str]) -> list[onnx.ValueInfoProto]:
    return [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in names]


def _simplified(graph: onnx.GraphProto, weights: _Weights) -> list[NodeProto]:
    """The nodes without identities, and with each bias inside its convolution."""
    aliases: dict[str, str] = {}
    nodes: list[NodeProto] = []
    for node in graph.node:
        node.input[:] = [aliases.get(name, name) for name in node.input]
        if node.op_type == "Identity" and node.output[0] != graph.output[0].name:
            aliases[node.output[0]] = node.input[0]
        elif nodes and _adds_bias(node, nodes[-1], weights):
            bias = f"{node.output[0]}.bias"
            weights[bias] = weights[node.input[1]].ravel()
            nodes[-1].input.append(bias)
            nodes[-1].output[0] = node.output[0]
        else:
            nodes.append(node)
    return nodes


def _for_any_height(nodes: list[NodeProto]) -> list[NodeProto]:
    """The reader reads lower lines about as well, but was exported with a pooling that suits only 48 rows."""
    result = []
    for node in nodes:
        if node.op_type == "AveragePool":
            row = f"{node.output[0]}.row"
            result.append(helper.make_node("ReduceMean", node.input, [row], axes=[2]))
            node = helper.make_node("AveragePool", [row], node.output, kernel_shape=[1, 2], strides=[1, 2])
        result.append(node)
    return result


def _adds_bias(node: NodeProto, before: NodeProto, weights: _Weights) -> bool:
    unbiased = before.op_type in ("Conv", "ConvTranspose") and len(before.input) == 2
    return unbiased and node.op_type == "Add" and node.input[0] == before.output[0] and node.input[1] in weights


def _with_integer_products(nodes: list[NodeProto], weights: _Weights) -> list[NodeProto]:
    result: list[NodeProto] = []
    while nodes:
        first, ahead = nodes[0], [node.op_type for node in nodes[: len(_BLOCK)]]
        inputs = weights[first.input[1]].shape[1:2] if len(first.input) > 1 and first.input[1] in weights else ()
        if ahead == _BLOCK and inputs >= (_MIN_CHANNELS,):
            last, nodes = nodes[len(_BLOCK) - 1], nodes[len(_BLOCK) :]
            out = last.output[0]
            result += [
                helper.make_node("Transpose", first.input[:1], [f"{out}.in"], perm=[0, 2, 3, 1]),
                _product(f"{out}.in", weights[first.input[1]][..., 0, 0].T, first.input[2], f"{out}.wide", weights),
                helper.make_node("Gelu", [f"{out}.wide"], [f"{out}.gelu"], domain=_EXTENSIONS),
                _product(f"{out}.gelu", weights[last.input[1]][..., 0, 0].T, last.input[2], f"{out}.narrow", weights),
                helper.make_node("Transpose", [f"{out}.narrow"], [out], perm=[0, 3, 1, 2]),
            ]
        elif ahead[:2] == ["MatMul", "Add"] and inputs >= (_MIN_CLASSES,):
            add, nodes = nodes[1], nodes[2:]
            result.append(_product(first.input[0], weights[first.input[1]], add.input[1], add.output[0], weights))
        else:
            result.append(first)
            nodes = nodes[1:]
    return result


def _product(source: str, matrix: NDArray[np.generic], bias: str, target: str, weights: _Weights) -> NodeProto:
    values = matrix.astype(np.float32)
    scale = np.maximum(np.abs(values).max(axis=0), 1e-9) / _WEIGHT_LIMIT
    parts = {
        f"{target}.matrix": np.round(values / scale).astype(np.int8),
        f"{target}.scale": scale,
        f"{target}.zero": np.zeros(len(scale), np.int8),
    }
    weights.update(parts)
    return helper.make_node("DynamicQuantizeMatMul", [source, *parts, bias], [target], domain=_EXTENSIONS)
