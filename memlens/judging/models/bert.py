"""Turns a BERT checkpoint into a CTranslate2 model, which needs no torch."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import (
    Activation,
    EmbeddingsMerge,
    TransformerEncoderModelSpec,
    TransformerEncoderSpec,
)
from safetensors.numpy import load_file

HEAD_FILE = "head.npz"


def convert(
    weights: Path,
    config: dict[str, Any],
    vocabulary: list[str],
    target: Path,
    adapter: Path | None = None,
) -> None:
    tensors = {name.removeprefix("bert."): tensor for name, tensor in load_file(weights).items()}
    if adapter:
        tensors |= {name: half.astype(np.float32) for name, half in load_file(adapter).items()}
        for at in [name.removesuffix(".up") for name in tensors if name.endswith(".up")]:
            tensors[f"{at}.weight"] += tensors[f"{at}.up"] @ tensors[f"{at}.down"]

    def fill(layer: Any, *names: str) -> None:
        weight, bias = (
            np.concatenate([tensors[f"{name}.{part}"] for name in names])
            for part in ("weight", "bias")
        )
        if hasattr(layer, "gamma"):
            layer.gamma, layer.beta = weight, bias
        else:
            layer.weight, layer.bias = weight, bias

    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    for table, name in zip(encoder.embeddings, ("word", "token_type"), strict=True):
        table.weight = tensors[f"embeddings.{name}_embeddings.weight"]
    encoder.position_encodings.encodings = tensors["embeddings.position_embeddings.weight"]
    fill(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        at, attention = f"encoder.layer.{number}", layer.self_attention
        fill(attention.linear[0], *(f"{at}.attention.self.{p}" for p in ("query", "key", "value")))
        fill(attention.linear[1], f"{at}.attention.output.dense")
        fill(attention.layer_norm, f"{at}.attention.output.LayerNorm")
        fill(layer.ffn.linear_0, f"{at}.intermediate.dense")
        fill(layer.ffn.linear_1, f"{at}.output.dense")
        fill(layer.ffn.layer_norm, f"{at}.output.LayerNorm")

    spec = TransformerEncoderModelSpec(encoder, pooling_layer=True)
    fill(spec.pooler_dense, "pooler.dense")
    if "classifier.weight" in tensors:
        head = {part: tensors[f"classifier.{part}"] for part in ("weight", "bias")}
        np.savez(target / HEAD_FILE, allow_pickle=False, **head)
    spare = (f"<unused {number}>" for number in range(len(vocabulary), config["vocab_size"]))
    spec.register_vocabulary([*vocabulary, *spare])
    spec.config.unk_token = vocabulary[0]
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
