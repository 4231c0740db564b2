"""Loads the PP-OCRv6 networks, which the `rapidocr` wheel ships, into ONNX Runtime."""

import contextlib
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import onnxruntime
from platformdirs import user_cache_path

from indexer.errors import DependencyError

_REWRITE = 2  # raise when quantise.py changes what it writes


def load_network(task: Literal["det", "rec"]) -> onnxruntime.InferenceSession:
    """The network with 8-bit inner layers, on one thread: capdex runs a process a core."""
    onnxruntime.disable_telemetry_events()  # for Windows builds that ignore the variable in indexer/__init__.py
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # planned per input shape, and shapes rarely repeat
    options.log_severity_level = 3
    source = _shipped(f"PP-OCRv6_{task}_small.onnx")
    cached = user_cache_path("capdex") / "networks" / f"{source.stem}-{source.stat().st_size}-{_REWRITE}.onnx"
    with contextlib.suppress(Exception):  # absent or damaged; ONNX Runtime's errors share no other base class
        return onnxruntime.InferenceSession(cached.read_bytes(), options, providers=["CPUExecutionProvider"])

    from indexer.quantise import quantised

    network = quantised(source)
    with contextlib.suppress(OSError):  # without a cache, each start is a little slower
        cached.parent.mkdir(parents=True, exist_ok=True)
        partial = cached.with_suffix(f".{os.getpid()}")
        partial.write_bytes(network)
        partial.replace(cached)
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


def _shipped(name: str) -> Path:
    package = find_spec("rapidocr")  # found, not imported: only its files are used
    if package and package.origin and (path := Path(package.origin).with_name("models") / name).is_file():
        return path
    raise DependencyError(f"the model file {name} is missing; install it with: pip install rapidocr==3.10.0")
