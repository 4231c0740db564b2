"""Loads networks into ONNX Runtime: PP-OCRv6's, which the `rapidocr` wheel ships, and capdex's own."""

import contextlib
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import onnxruntime
from platformdirs import user_cache_path

from indexer.errors import DependencyError

# The detector, and the reader in two halves: a picture to its features, and those to letters.
# "latin" is the second half without Chinese and Japanese, which are most of its work.
Part = Literal["det", "features", "letters", "latin"]

_REWRITE = 3  # raise when quantise.py changes what it writes


def load_network(part: Part) -> onnxruntime.InferenceSession:
    """A part of PP-OCRv6, with 8-bit inner layers."""
    source = shipped_network("det" if part == "det" else "rec")
    name = f"{source.stem}-{part}-{source.stat().st_size}-{_REWRITE}.onnx"
    cached = user_cache_path("capdex") / "networks" / name
    with contextlib.suppress(Exception):  # absent or damaged; ONNX Runtime's errors share no other base class
        return start_network(cached.read_bytes())

    from indexer.networks.quantise import quantised

    network = quantised(source, part)
    with contextlib.suppress(OSError):  # without a cache, each start is a little slower
        cached.parent.mkdir(parents=True, exist_ok=True)
        partial = cached.with_suffix(f".{os.getpid()}")
        partial.write_bytes(network)
        partial.replace(cached)
    return start_network(network)


def start_network(network: bytes) -> onnxruntime.InferenceSession:
    """On one thread: capdex runs a process a core."""
    onnxruntime.disable_telemetry_events()  # for Windows builds that ignore the variable in indexer/__init__.py
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # planned per input shape, and shapes rarely repeat
    options.enable_cpu_mem_arena = False  # each network would keep its own, and they never run at once
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


def shipped_network(task: Literal["det", "rec"]) -> Path:
    name = f"PP-OCRv6_{task}_small.onnx"
    package = find_spec("rapidocr")  # found, not imported: only its files are used
    if package and package.origin and (path := Path(package.origin).with_name("models") / name).is_file():
        return path
    raise DependencyError(f"the model file {name} is missing; install it with: pip install rapidocr==3.10.0")
