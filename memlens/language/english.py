"""Tells English from other languages."""

from functools import cache, lru_cache
from typing import Any

import regex

from memlens.language import lexicon

# Short English notes look a little like many languages, so another must win by far.
_ODDS, _SURE = 25, 0.3
_LETTER, _NOT_LATIN = regex.compile(r"\p{L}"), regex.compile(r"(?V1)[\p{L}--\p{Latin}]")
# English words that are words of no other common language.
_ENGLISH = {"the", "and", "with", "for", "of", "not", "that", "this", "from"} | (
    lexicon.PERSONAL_VERBS - {"is", "was", "has"}
)


@lru_cache(maxsize=50_000)
def is_english(text: str) -> bool:
    # A character of Chinese, Japanese or Korean says as much as several letters.
    if not text.isascii() and len(_NOT_LATIN.findall(text)) * 6 > len(_LETTER.findall(text)):
        return False
    if not _ENGLISH.isdisjoint(text.lower().split()):
        return True
    chances = dict(_identifier().rank(text[:400]))
    best = max(chances.values())
    return bool(best < _SURE or best < _ODDS * chances["en"])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
