"""The built-in chat model."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import ctranslate2
from tokenizers import Tokenizer

from memlens.errors import AnswerError, AnswererUnavailableError
from memlens.runtime.parallel import CORES

CONTEXT_TOKENS = 8192
ANSWER_TOKENS = 80
_OPEN, _CLOSE = "<|im_start|>", "<|im_end|>"


class ChatModel:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._generator = ctranslate2.Generator(str(folder), device="cpu", intra_threads=CORES)

    def reply(self, turns: Sequence[tuple[str, str]]) -> str:
        """The next assistant turn after these (role, text) turns, chosen greedily."""
        # A memory that holds the turn markers must not be able to open a turn of its own.
        prompt = "".join(
            f"{_OPEN}{role}\n{text.replace('<|', '< |')}{_CLOSE}\n" for role, text in turns
        )
        tokens = self._tokenizer.tokenize(f"{prompt}{_OPEN}assistant\n")
        if len(tokens) + ANSWER_TOKENS > CONTEXT_TOKENS:
            raise AnswerError(
                f"The session needs {len(tokens):,} tokens and the built-in model holds "
                f"{CONTEXT_TOKENS:,}. Nothing was cut; use a server with a larger model."
            )
        [result] = self._generator.generate_batch(
            [tokens], max_length=ANSWER_TOKENS, include_prompt_in_result=False, end_token=_CLOSE
        )
        return str(self._tokenizer.decode(result.sequences_ids[0])).strip()


@cache
def load(folder: Path) -> ChatModel:
    try:
        return ChatModel(folder)
    # The tokenizer library raises plain Exception.
    except Exception as error:
        raise AnswererUnavailableError(
            f"The built-in model in {folder} cannot be loaded ({error}). "
            "Delete that folder to fetch it again."
        ) from error
