"""Scores the opening of an utterance with an openWakeWord model."""

from pathlib import Path

import numpy as np
import onnx
from numpy.lib.stride_tricks import sliding_window_view

from channels.sound import RATE, Samples, silence
from helen.errors import HelenError
from helen.hearing.runtime import bundled, session

HEY_HELEN = Path(__file__).with_name("hey_helen.onnx")
OPENING_SECONDS = 2.0
"""The phrase must open the utterance, so nothing later is scored."""
EMBEDDING_SIZE = 96
WINDOW = 16
"""Embeddings that a model sees at once."""
STEP_SECONDS = 0.08
FIRST_WINDOW_ENDS = 0.6
"""Seconds into the utterance."""
_WINDOW_SECONDS = 0.775 + (WINDOW - 1) * STEP_SECONDS


class Embedder:
    """openWakeWord's speech embeddings. Each utterance stands alone, so no old audio can cause a phantom wake."""

    def __init__(self) -> None:
        self._mel = session(bundled("openwakeword", "resources/models/melspectrogram.onnx"))
        self._embedding = session(_any_length(bundled("openwakeword", "resources/models/embedding_model.onnx")))

    def __call__(self, utterance: Samples) -> Samples:
        opening = utterance[: int(OPENING_SECONDS * RATE)]
        # The models take the 16-bit range. Scaling to one peak makes a far voice score like a near one.
        level = 12_000 / max(float(np.abs(opening).max(initial=0)), 1e-4)
        padded = np.concatenate(
            [silence(_WINDOW_SECONDS - FIRST_WINDOW_ENDS), opening * level, silence(FIRST_WINDOW_ENDS)]
        )[: int((_WINDOW_SECONDS - FIRST_WINDOW_ENDS + OPENING_SECONDS + 0.05) * RATE)]
        mel = self._mel.run(None, {"input": padded[None]})[0].reshape(1, -1, 32, 1) / 10 + 2
        # The graph ends in a reshape that assumes one window, so its memory is still channel first.
        return np.asarray(self._embedding.run(None, {"input_1": mel})[0]).reshape(EMBEDDING_SIZE, -1).T


def windows(embeddings: Samples, size: int = WINDOW) -> Samples:
    if len(embeddings) < size:
        embeddings = np.pad(embeddings, ((size - len(embeddings), 0), (0, 0)), "edge")
    return sliding_window_view(embeddings, size, axis=0).transpose(0, 2, 1)


class WakeModel:
    def __init__(self, model: Path = HEY_HELEN) -> None:
        try:
            self._model = session(model)
        except Exception as error:  # onnxruntime's errors share no base
            raise HelenError(f"{model} is not a readable ONNX wake model: {error}") from error
        first = self._model.get_inputs()[0]
        if len(first.shape) != 3 or first.shape[2] != EMBEDDING_SIZE or not isinstance(first.shape[1], int):
            raise HelenError(f"{model} is not an openWakeWord model: its input has the shape {first.shape}.")
        self._input, self._size = first.name, first.shape[1]
        self._embed = Embedder()

    def score(self, utterance: Samples) -> float:
        # One window at a time, since community models fix the batch at one.
        return max(
            float(self._model.run(None, {self._input: np.ascontiguousarray(window[None])})[0].max())
            for window in windows(self._embed(utterance), self._size)
        )


def _any_length(path: Path) -> bytes:
    """The network is convolutional in time. Freed from its 76 frames, one run gives every window's embedding."""
    model = onnx.load(path)
    model.graph.input[0].type.tensor_type.shape.dim[1].dim_param = "frames"
    first_reshape = next(node for node in model.graph.node if node.op_type == "Reshape")
    shape = next(tensor for tensor in model.graph.initializer if tensor.name == first_reshape.input[1])
    shape.CopyFrom(onnx.numpy_helper.from_array(np.array([1, 1, -1, 34], np.int64), shape.name))
    return bytes(model.SerializeToString())
