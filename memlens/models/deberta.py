"""Builds the reader from its publisher's weights and the adapter that memlens trained."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from memlens.models.download import ADAPTER, WEIGHTS_FILE

GRAPH = ADAPTER.with_name("graph.onnx")
WORDS_FILE = "words.npy"
WORD_VECTORS = "deberta.embeddings.word_embeddings.weight"


def convert(checkpoint: Path, target: Path) -> None:
    base = load_file(checkpoint)
    # Kept out of the graph, so that only the rows in use are ever read from the disk.
    np.save(target / WORDS_FILE, base[WORD_VECTORS])
    shutil.copyfile(GRAPH, target / GRAPH.name)
    with (target / WEIGHTS_FILE).open("wb") as file:
        for _, weights in merged(base):
            file.write(weights.tobytes())


def merged(base: dict[str, NDArray[np.float16]]) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """The graph's weights, in the order and shape in which it expects them."""
    adapter = {name: one.astype(np.float32) for name, one in load_file(ADAPTER).items()}
    own = [name for name in base if ".encoder." in name or "LayerNorm" in name or "pooler" in name]
    for name in [*sorted(own), "head.bias", "head.weight"]:
        weights = adapter[name] if name in adapter else base[name].astype(np.float32)
        at = name.removesuffix(".weight")
        if f"{at}.up" in adapter:
            weights += adapter[f"{at}.up"] @ adapter[f"{at}.down"]
        yield name, weights if "rel_embeddings" in name else weights.T
