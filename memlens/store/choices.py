"""The person's answers to what exports leave unclear. They outlive an import."""

from dataclasses import dataclass, field

from memlens.runtime import home
from memlens.store.json_store import JsonStore


@dataclass
class _Document:
    # The chosen option, by the choice's id.
    answers: dict[str, str] = field(default_factory=dict)


def stored() -> dict[str, str]:
    return _store().read_or_new().answers


def record(choice: str, option: str) -> None:
    with _store().changing() as document:
        document.answers[choice] = option


def _store() -> JsonStore[_Document]:
    advice = "It holds what you chose for unclear exports. Mend it, or move it away."
    return JsonStore(home.folder("decisions") / "choices.json", _Document, advice)
