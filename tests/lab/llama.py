"""llama.cpp's server with SmolLM2-135M-Instruct, converted here from the hub's weights."""

import json
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import gguf
import httpx
import ml_dtypes  # noqa: F401  (lets NumPy read bfloat16)
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from tests.lab import need, until
from tests.lab.servers import free_port

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def _convert(target):
    config, tokenizer = (
        json.loads(Path(hf_hub_download(MODEL, f"{name}.json")).read_text()) for name in ("config", "tokenizer")
    )
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(
        [merge if isinstance(merge, str) else " ".join(merge) for merge in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half = config["hidden_size"] // config["num_attention_heads"] // 2
    for name, weights in load_file(hf_hub_download(MODEL, "model.safetensors")).items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):  # llama.cpp interleaves the two halves of a rotation
            weights = weights.reshape(-1, 2, half, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        writer.add_tensor(
            names.get_name(name, try_suffixes=(".weight",)),
            weights.astype(np.float16 if weights.ndim > 1 else np.float32),
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def llama_server(folder):
    server, port, file = need("llama-server", "llama.cpp (conda-forge)"), free_port(), folder / "model.gguf"
    _convert(file)
    options = [
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--ctx-size",
        "1024",
        "--temp",
        "0",
        "--chat-template",
        "chatml",
    ]

    def ready():
        with suppress(httpx.HTTPError):
            return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success

    with subprocess.Popen(
        [server, "--model", file, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            until(ready, 60)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.terminate()
            file.unlink()
