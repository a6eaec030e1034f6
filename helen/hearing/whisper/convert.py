"""Converts a Whisper checkpoint to CTranslate2's int8 format, without torch or transformers."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs.whisper_spec import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_text())
    weights = {
        key.removeprefix("model."): value.astype(np.float32)
        for key, value in load_file(source / "model.safetensors").items()
    }

    def linear(spec: Any, *names: str) -> None:
        matrices = [weights[f"{name}.weight"] for name in names]
        spec.weight = np.concatenate(matrices)
        # Whisper's key projections have no bias.
        spec.bias = np.concatenate(
            [weights.get(f"{name}.bias", np.zeros(len(m), np.float32)) for name, m in zip(names, matrices, strict=True)]
        )

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(spec: Any, name: str, fused: tuple[str, ...]) -> None:
        norm(spec.layer_norm, f"{name}_layer_norm")
        for layer, group in zip(spec.linear, (*fused, "out"), strict=True):
            linear(layer, *(f"{name}.{part}_proj" for part in group.split()))

    model = WhisperSpec(
        *(config[f"{side}_{size}"] for side in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    )
    for side, stack in (("encoder", model.encoder), ("decoder", model.decoder)):
        stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            attention(layer.self_attention, f"{name}.self_attn", ("q k v",))
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", ("q", "k v"))
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    linear(model.encoder.conv1, "encoder.conv1")
    linear(model.encoder.conv2, "encoder.conv2")
    model.decoder.embeddings.weight = model.decoder.projection.weight = weights["decoder.embed_tokens.weight"]

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    model.register_vocabulary([tokenizer.id_to_token(i) or f"<|{i}|>" for i in range(config["vocab_size"])])
    generation = json.loads((source / "generation_config.json").read_text())
    model.config.suppress_ids = generation["suppress_tokens"]
    model.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    model.config.alignment_heads = generation["alignment_heads"]
    model.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
    shutil.copy(source / "tokenizer.json", target)
