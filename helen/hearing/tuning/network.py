"""Whisper and the phone model in PyTorch. Each frozen matrix of the encoder gets a low-rank addition."""

from importlib import import_module
from typing import Any

from helen.hearing.whisper.weights import HEAD_SIZE, Weights, layer_count, rows

torch = import_module("torch")
functional = torch.nn.functional
Tensor = Any
_WIDTH = 256


class Network:
    def __init__(self, weights: Weights, phones: int, rank: int, device: str) -> None:
        self._layers = range(layer_count(weights))
        self._frozen = {
            name: torch.from_numpy(rows(weights, name)).to(device)
            for name, value in weights.items()
            if value.ndim and not name.endswith("_scale")
        }
        self.learnt: dict[str, Tensor] = {}
        for name, value in self._frozen.items():
            if name.startswith("encoder/") and name.endswith("/weight"):
                inputs = value[0].numel()
                self.learnt[f"{name}/down"] = torch.randn(rank, inputs) / inputs**0.5
                self.learnt[f"{name}/up"] = torch.zeros(len(value), rank)
            elif name.startswith("encoder/") and name.endswith("/bias"):
                self.learnt[name] = torch.zeros(len(value))
        size = len(self._frozen["encoder/layer_norm/gamma"])
        for index, shape in enumerate([(4 * size, _WIDTH), *[(3 * _WIDTH, _WIDTH)] * 2, (_WIDTH, phones)]):
            self.learnt |= {f"{index}.{part}": x.data for part, x in torch.nn.Linear(*shape).named_parameters()}
        self.learnt = {name: value.to(device).requires_grad_() for name, value in self.learnt.items()}

    def encode(self, mel: Tensor) -> Tensor:
        x = mel.transpose(1, 2)
        for name, step in (("encoder/conv1", 1), ("encoder/conv2", 2)):
            x = functional.gelu(self._linear(_around(x, 3, step).flatten(2), name))
        x = x + self._frozen["encoder/position_encodings/encodings"][: x.shape[1]]
        for layer in self._layers:
            x = self._feed(self._attend(x, f"encoder/layer_{layer}/self_attention"), f"encoder/layer_{layer}/ffn")
        return self._norm(x, "encoder")

    def decode(self, states: Tensor, tokens: Tensor, wanted: Tensor) -> Tensor:
        """The logits after each `wanted` token."""
        x = self._frozen["decoder/embeddings/weight"][tokens]
        x = x + self._frozen["decoder/position_encodings/encodings"][: x.shape[1]]
        for layer in self._layers:
            name = f"decoder/layer_{layer}"
            x = self._attend(self._attend(x, f"{name}/self_attention"), f"{name}/attention", states)
            x = self._feed(x, f"{name}/ffn")
        return self._norm(x[wanted], "decoder") @ self._frozen["decoder/embeddings/weight"].T

    def phones(self, states: Tensor) -> Tensor:
        """As `phones.model` does it, from states that are already standardised."""

        def layer(index: int, x: Tensor, size: int, step: int, dropout: float) -> Tensor:
            x = functional.dropout1d(x.transpose(1, 2), dropout).transpose(1, 2)
            x = _around(x, size, step).transpose(2, 3).flatten(2) if size > 1 else x
            return functional.linear(x, self.learnt[f"{index}.weight"], self.learnt[f"{index}.bias"])

        x = layer(0, states, 4, 2, 0.1).relu()
        for index in (1, 2):
            x = x + layer(index, x, 3, 1, 0.1).relu()
        return layer(3, x, 1, 1, 0.05).float().log_softmax(-1)

    def _linear(self, x: Tensor, name: str) -> Tensor:
        weight, bias = self._frozen[f"{name}/weight"].flatten(1), self._frozen[f"{name}/bias"]
        if f"{name}/bias" not in self.learnt:
            return functional.linear(x, weight, bias)
        down, up = (self.learnt[f"{name}/weight/{part}"] for part in ("down", "up"))
        y = functional.linear(x, weight, bias + self.learnt[f"{name}/bias"])
        return torch.addmm(y.flatten(0, 1), x.flatten(0, 1) @ down.T, up.T).view_as(y)

    def _norm(self, x: Tensor, name: str) -> Tensor:
        gamma, beta = (self._frozen[f"{name}/layer_norm/{part}"] for part in ("gamma", "beta"))
        return functional.layer_norm(x, gamma.shape, gamma, beta)

    def _attend(self, x: Tensor, name: str, audio: Tensor | None = None) -> Tensor:
        parts = self._linear(self._norm(x, name), f"{name}/linear_0").split(x.shape[-1], -1)
        if audio is not None:
            parts += self._linear(audio, f"{name}/linear_1").split(x.shape[-1], -1)
        mixed = functional.scaled_dot_product_attention(
            *(part.unflatten(-1, (-1, HEAD_SIZE)).transpose(1, 2) for part in parts),
            is_causal=name.startswith("decoder") and audio is None,
        )
        return x + self._linear(mixed.transpose(1, 2).flatten(2), f"{name}/linear_{1 if audio is None else 2}")

    def _feed(self, x: Tensor, name: str) -> Tensor:
        wide = functional.gelu(self._linear(self._norm(x, name), f"{name}/linear_0"))
        return x + self._linear(wide, f"{name}/linear_1")


def _around(x: Tensor, size: int, step: int) -> Tensor:
    return functional.pad(x, (0, 0, 1, 1)).unfold(1, size, step)
