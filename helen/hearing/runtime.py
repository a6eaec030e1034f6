"""Loads the small ONNX models that other packages carry."""

from importlib.util import find_spec
from pathlib import Path

import onnxruntime


def bundled(package: str, file: str) -> Path:
    """Found without importing the package: openwakeword would bring in scikit-learn and SciPy for nothing."""
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is a dependency"
    return Path(spec.origin).parent / file


def session(model: Path | bytes, threads: int = 1) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Threads that spin between runs would starve the next model in line.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
