"""Runs the reader: for a pair of texts, a score for each answer to each of its questions."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from memlens.judging.models.deberta import WORDS_FILE
from memlens.judging.models.download import GRAPH
from memlens.judging.models.tokens import PairTokenizer, batches, padded
from memlens.runtime.parallel import CORES

# Larger batches have more padding, and are slower to cancel.
BATCH_TOKENS = 320


class Reader:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = PairTokenizer(folder / "tokenizer.json")
        self._words = np.load(folder / WORDS_FILE, mmap_mode="r")
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = CORES
        # Its threads would otherwise keep the cores from the other models after each batch.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            str(folder / GRAPH.name), options, providers=["CPUExecutionProvider"]
        )

    def classify(
        self, pairs: Sequence[tuple[str, str]], pulse: Callable[[], None]
    ) -> NDArray[np.float32]:
        encoded = self._tokenizer.encode(pairs)
        rows: dict[int, NDArray[np.float32]] = {}
        for batch in batches(encoded, BATCH_TOKENS):
            ids, mask = padded([encoded[number] for number in batch])
            inputs = {"vectors": self._words[ids].astype(np.float32), "mask": mask}
            rows.update(zip(batch, self._session.run(None, inputs)[0], strict=True))
            pulse()
        return np.array([rows[number] for number in range(len(pairs))])
