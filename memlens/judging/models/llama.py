"""Turns a Llama-family checkpoint into a CTranslate2 model, which needs no torch."""

from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that the weights are stored in)
import numpy as np
from ctranslate2.specs import Activation, TransformerDecoderModelSpec
from safetensors import safe_open


def convert(weights: Path, config: dict[str, Any], vocabulary: list[str], target: Path) -> None:
    spec = TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        num_heads_kv=config["num_key_value_heads"],
        activation=Activation.SWISH,
        pre_norm=True,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,
        rotary_interleave=False,
        rotary_base=config["rope_theta"],
    )
    with safe_open(str(weights), framework="numpy") as checkpoint:

        def stacked(*names: str) -> Any:
            tensors = [checkpoint.get_tensor(f"model.{name}.weight") for name in names]
            return np.concatenate(tensors).astype(np.float32)

        decoder = spec.decoder
        decoder.scale_embeddings = False
        # The checkpoint ties its output layer to its embeddings.
        decoder.embeddings.weight = decoder.projection.weight = stacked("embed_tokens")
        decoder.layer_norm.gamma = stacked("norm")
        for number, layer in enumerate(decoder.layer):
            at = f"layers.{number}"
            attention, ffn = layer.self_attention, layer.ffn
            attention.layer_norm.gamma = stacked(f"{at}.input_layernorm")
            attention.linear[0].weight = stacked(*(f"{at}.self_attn.{p}_proj" for p in "qkv"))
            attention.linear[1].weight = stacked(f"{at}.self_attn.o_proj")
            ffn.layer_norm.gamma = stacked(f"{at}.post_attention_layernorm")
            ffn.linear_0.weight = stacked(f"{at}.mlp.gate_proj")
            ffn.linear_0_noact.weight = stacked(f"{at}.mlp.up_proj")
            ffn.linear_1.weight = stacked(f"{at}.mlp.down_proj")
    spec.register_vocabulary(vocabulary)
    spec.config.bos_token = vocabulary[config["bos_token_id"]]
    spec.config.eos_token = vocabulary[config["eos_token_id"]]
    spec.config.unk_token = vocabulary[0]
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
