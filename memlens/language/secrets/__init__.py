"""Finds passwords, keys and personal numbers. See docs/privacy.md.

Each finder has a `CUE` for RE2, which picks the lines worth reading, and a `find`, which reads them
with Python's far slower `re`. No cue may skip ahead, as `.*` does: that multiplies RE2's states.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from types import ModuleType
from typing import Any

from memlens.language.secrets.masks import DOT, MASK, PERSONAL
from memlens.language.spans import Span

__all__ = ["DOT", "MASK"]

# Where each secret is in a text, and whether it is a card, bank or identity number.
Found = dict[Span, bool]


def has_secret(text: str) -> bool:
    """Whether a text has a secret or a personal number, masked or not."""
    return bool(MASK.search(text) or opens_a_private_key(text) or find_secrets(text))


def opens_a_private_key(text: str) -> bool:
    return "-----BEGIN " in text and "PRIVATE KEY" in text


def is_personal(mask: str) -> bool:
    return mask.endswith(PERSONAL)


def is_label(heading: str | None) -> bool:
    return bool(heading and _finders()["outline"].labelling(heading))


def find_secrets(text: str, heading: str | None = None) -> Found:
    """Where a text's secrets are, which may overlap. A `heading` can label a bare value."""
    # Half a character has no UTF-8. One "?" stands in for it, so offsets hold.
    data = text.encode("utf-8", "replace")
    cued, is_labelled = _all_cues().Match(data) or (), is_label(heading)
    if not (cued or is_labelled):
        return {}
    spans = {
        name: list(_on_cued_lines(finder, text, data.decode())) if number in cued else []
        for number, (name, finder) in enumerate(_finders().items())
    }
    spans["outline"] += _finders()["outline"].under(heading, text) if is_labelled else ()
    # A number's or a key's own shape says best where it starts and ends.
    by_shape = dict.fromkeys(spans.pop("keys"), False) | dict.fromkeys(spans.pop("identity"), True)
    covered = {at for span in by_shape for at in range(*span)}
    rest = (span for own in spans.values() for span in own if covered.isdisjoint(range(*span)))
    return by_shape | dict.fromkeys(rest, False)


@cache
def _finders() -> dict[str, ModuleType]:
    # These take a while to load, and most commands that know of masks look for no secret.
    from memlens.language.secrets import commands, identity, keys, labelled, outline, pairs, tables

    modules = (identity, keys, commands, labelled, pairs, outline, tables)
    return {module.__name__.rpartition(".")[2]: module for module in modules}


def _on_cued_lines(finder: ModuleType, text: str, encodable: str) -> Iterator[Span]:
    end = -1
    for hit in compiled(finder.CUE).finditer(encodable):
        if hit.end() - 1 > end:
            start = max(end, text.rfind("\n", 0, hit.start() + 1)) + 1
            end = text.find("\n", hit.end() - 1) % (len(text) + 1)
            yield from finder.find(text, start, end)


def pattern_set(patterns: Iterable[str]) -> Any:
    """An RE2 set, whose `Match` gives the numbers of the patterns that a text has, in one pass."""
    import re2

    together = re2.Set.SearchSet(_options())
    for pattern in patterns:
        together.Add(pattern.encode("utf-8", "replace"))
    together.Compile()
    return together


@cache
def _all_cues() -> Any:
    return pattern_set(finder.CUE for finder in _finders().values())


def cue() -> str:
    """A pattern that every text with a secret matches, to scan a whole table at once."""
    return "|".join(f"(?:{finder.CUE})" for finder in _finders().values())


@lru_cache(maxsize=16)
def compiled(pattern: str) -> Any:
    import re2

    return re2.compile(pattern.encode("utf-8", "replace").decode(), _options())


def _options() -> Any:
    import re2

    options = re2.Options()
    # With less room RE2 keeps throwing its states away, and is ten times slower.
    options.never_capture, options.max_mem = True, 64 << 20
    return options
