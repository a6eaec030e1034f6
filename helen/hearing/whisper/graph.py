"""Rebuilds the decoder of a CTranslate2 Whisper model as two ONNX graphs.

CTranslate2 decodes one sentence and shows nothing of the alternatives. These graphs take any tree of tokens, given
as an attention mask, so that hundreds of expected sentences share one pass over the audio and the prompt.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from helen.hearing.whisper.weights import HEAD_SIZE, Weights, layer_count, rows

REVISION = 5
"""Part of the cached graphs' name. Raise it with any change to them."""


class _Graph:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self.heads = weights["decoder/layer_norm/gamma"].size // HEAD_SIZE

    def input(self, name: str, kind: int = onnx.TensorProto.FLOAT) -> str:
        self._inputs.append(onnx.helper.make_tensor_value_info(name, kind, None))
        return name

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._nodes.append(onnx.helper.make_node(kind, names, [f"n{len(self._nodes)}"], **attributes))
        return str(self._nodes[-1].output[0])

    def _constant(self, value: NDArray[Any]) -> str:
        self._constants.append(onnx.numpy_helper.from_array(value, f"c{len(self._constants)}"))
        return str(self._constants[-1].name)

    def norm(self, x: str, name: str) -> str:
        return self.op(
            "LayerNormalization", x, *(rows(self._weights, f"{name}/layer_norm/{p}") for p in ("gamma", "beta"))
        )

    def linear(self, x: str, name: str) -> str:
        matrix = rows(self._weights, f"{name}/weight")
        step = np.maximum(np.abs(matrix).max(axis=1), 1e-9) / np.float32(127)
        # Unsigned, because signed weights overflow on processors without VNNI.
        quantised = (np.rint(matrix / step[:, None]) + 128).astype(np.uint8).T
        # Each row is scaled alone, so that one token's outliers do not coarsen the others.
        peak = self.op("ReduceMax", self.op("Abs", x), np.array([-1]))
        zero = np.array(128, np.uint8)
        y = self.op("DynamicQuantizeMatMul", self.op("Div", x, peak), quantised, step, zero, domain="com.microsoft")
        y = self.op("Mul", y, peak)
        return self.op("Add", y, rows(self._weights, f"{name}/bias")) if f"{name}/bias" in self._weights else y

    def by_head(self, x: str, parts: int) -> list[str]:
        """[tokens, parts * width] to one [heads, tokens, 64] for each part."""
        shaped = self.op("Reshape", x, np.array([-1, parts, self.heads, HEAD_SIZE]))
        return [
            self.op("Gather", self.op("Transpose", shaped, perm=[1, 2, 0, 3]), np.array(part)) for part in range(parts)
        ]

    def attend(self, query: str, keys: str, values: str, mask: str | None = None) -> str:
        scores = self.op("FusedMatMul", query, keys, transB=1, alpha=HEAD_SIZE**-0.5, domain="com.microsoft")
        mixed = self.op("MatMul", self.op("Softmax", self.op("Add", scores, mask) if mask else scores), values)
        return self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), np.array([-1, self.heads * HEAD_SIZE]))

    def save(self, file: Path, outputs: list[str]) -> None:
        results = [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs]
        graph = onnx.helper.make_graph(self._nodes, file.stem, self._inputs, results, self._constants)
        versions = [onnx.helper.make_opsetid("", 20), onnx.helper.make_opsetid("com.microsoft", 1)]
        onnx.save(onnx.helper.make_model(graph, opset_imports=versions, ir_version=9), file)


def build(weights: Weights, folder: Path) -> None:
    layers = [f"decoder/layer_{index}" for index in range(layer_count(weights))]

    # Once for each utterance: the keys and values of the audio.
    g = _Graph(weights)
    states = g.input("states")
    g.save(
        folder / "audio.onnx",
        [x for layer in layers for x in g.by_head(g.linear(states, f"{layer}/attention/linear_1"), 2)],
    )

    # For each step: log probabilities after the `wanted` tokens, and the keys and values of every token so far.
    g = _Graph(weights)
    x, mask = g.input("embedded"), g.input("mask")
    kept = []
    for index, layer in enumerate(layers):
        own, cross, ffn = f"{layer}/self_attention", f"{layer}/attention", f"{layer}/ffn"
        query, *new = g.by_head(g.linear(g.norm(x, own), f"{own}/linear_0"), 3)
        keys, values = (g.op("Concat", g.input(f"past{2 * index + part}"), new[part], axis=1) for part in (0, 1))
        kept += [keys, values]
        x = g.op("Add", x, g.linear(g.attend(query, keys, values, mask), f"{own}/linear_1"))
        (query,) = g.by_head(g.linear(g.norm(x, cross), f"{cross}/linear_0"), 1)
        heard = g.attend(query, g.input(f"audio{2 * index}"), g.input(f"audio{2 * index + 1}"))
        x = g.op("Add", x, g.linear(heard, f"{cross}/linear_2"))
        x = g.op("Add", x, g.linear(g.op("Gelu", g.linear(g.norm(x, ffn), f"{ffn}/linear_0")), f"{ffn}/linear_1"))
    wanted = g.op("Gather", x, g.input("wanted", onnx.TensorProto.INT64))
    logits = g.op("Add", g.linear(g.norm(wanted, "decoder"), "decoder/projection"), g.input("banned"))
    g.save(folder / "step.onnx", [g.op("LogSoftmax", logits), *kept])
