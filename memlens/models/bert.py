"""Turns a BERT or RoBERTa checkpoint into a CTranslate2 model, which needs no torch."""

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


def convert(weights: Path, config: dict[str, Any], vocabulary: list[str], target: Path) -> None:
    family = config["model_type"]
    tensors = {name.removeprefix(f"{family}."): one for name, one in load_file(weights).items()}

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
    is_roberta = family == "roberta"
    first_position = config["pad_token_id"] + 1 if is_roberta else 0
    positions = tensors["embeddings.position_embeddings.weight"]
    encoder.position_encodings.encodings = positions[first_position:]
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
    fill(spec.pooler_dense, "classifier.dense" if is_roberta else "pooler.dense")
    head = "classifier.out_proj" if is_roberta else "classifier"
    if f"{head}.weight" in tensors:
        np.savez(target / HEAD_FILE, weight=tensors[f"{head}.weight"], bias=tensors[f"{head}.bias"])
    spare = (f"<unused {number}>" for number in range(len(vocabulary), config["vocab_size"]))
    spec.register_vocabulary([*vocabulary, *spare])
    spec.config.unk_token = vocabulary[0]
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
