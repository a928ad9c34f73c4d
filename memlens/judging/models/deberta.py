"""Builds the reader from its publisher's weights and the adapter that memlens trained."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from memlens.judging.models.download import ADAPTER, GRAPH, WEIGHTS_FILE

WORDS_FILE = "words.npy"
WORD_VECTORS = "deberta.embeddings.word_embeddings.weight"
# The matrices that are rounded. The feed-forward output is not, as that would move the scores.
_ROUNDED = re.compile(r"(?:_proj|attention\.output\.dense|intermediate\.dense)\.weight$")
# Seven bits, because processors without VNNI overflow on eight.
_LARGEST = 63


def convert(checkpoint: Path, target: Path) -> None:
    base = load_file(checkpoint)
    # Kept out of the graph, so that only the rows in use are ever read from the disk.
    np.save(target / WORDS_FILE, base[WORD_VECTORS])
    shutil.copyfile(GRAPH, target / GRAPH.name)
    with (target / WEIGHTS_FILE).open("wb") as file:
        for _, weights in merged(base):
            file.write(weights.tobytes())


def merged(base: dict[str, NDArray[np.float16]]) -> Iterator[tuple[str, NDArray[Any]]]:
    """The graph's weights, in the order and shape in which it expects them."""
    adapter = {name: tensor.astype(np.float32) for name, tensor in load_file(ADAPTER).items()}
    own = [name for name in base if ".encoder." in name or "LayerNorm" in name or "pooler" in name]
    for name in [*sorted(own), "head.bias", "head.weight"]:
        weights = adapter[name] if name in adapter else base[name].astype(np.float32)
        at = name.removesuffix(".weight")
        if f"{at}.up" in adapter:
            weights += adapter[f"{at}.up"] @ adapter[f"{at}.down"]
        if _ROUNDED.search(name):
            scale = np.abs(weights).max(axis=1) / _LARGEST
            yield f"{at}.scale", scale
            weights = np.rint(weights / scale[:, None]).astype(np.int8)
        yield name, weights if "rel_embeddings" in name else weights.T
