"""Notes to the memory tool: what each adds, and which memory a request to forget means."""

import re

from memlens.language.sentences import sentences
from memlens.language.words import keywords
from memlens.records import Outcome

from ..chats.ledger import Entry, Item, Ledger, statement
from .traces import Call

# The share of a request's words that a memory must hold to be meant, and the share of the
# memory's words that the request must hold for the whole of it to go.
MEANT = 0.6
WHOLLY = 0.5

_FORGET = re.compile(r"(?:please |(?:the )?user (?:asked|wants)(?: me)? to )?forget[:,]? +", re.I)
_FILLER = keywords("user user's that the fact about information details memory previous any all")
_EVERYTHING = re.compile(
    r"(everything|all( \w+)? (memories|information))( about (the user|user|me))?\.?", re.I
)


def apply_call(ledger: Ledger, call: Call) -> None:
    outcome, first = _outcome(call), len(ledger.steps)
    said = sentences(call.message.text)
    requests = [(text, text[opening.end() :]) for text in said if (opening := _FORGET.match(text))]
    for text, wanted in requests:
        meant: list[Entry | None] = [*_meant(ledger, wanted, outcome)]
        for entry in meant or [None]:
            ledger.remove(call.message, outcome, text, entry)
    rest = [text for text in said if not _FORGET.match(text)] if requests else [call.message.text]
    if rest:
        item = Item(" ".join(" ".join(rest).split()), context=context_of(call.chat.project))
        ledger.add(call.message, outcome, item)
    for step in ledger.steps[first:]:
        step.remark = _remark(call)


def context_of(project: str | None) -> str | None:
    return f"Project {project}" if project else None


def _outcome(call: Call) -> Outcome:
    if call.pending:
        return "staged"
    if not call.reply:
        return "unconfirmed"
    return "applied" if call.reply.startswith("Model set context") else "rejected"


def _remark(call: Call) -> str | None:
    if call.message.undone:
        return "Written on a branch that was then abandoned; whether that undoes it is not known."
    if call.chat.do_not_remember:
        return "Written in a chat that is marked as not to be remembered."
    return None


def _meant(ledger: Ledger, request: str, outcome: Outcome) -> list[Entry]:
    """A request names no id, so it is matched by its words."""
    if _EVERYTHING.fullmatch(request):
        return ledger.present()
    if (exact := ledger.find(request.removeprefix("that "))) and exact.present:
        return [exact]
    wanted, whole = keywords(request) - _FILLER, statement(request).whole
    # The sister in York is not the sister in Leeds, however much else the two share.
    essential = (whole.names | whole.values) & wanted
    scored = [
        (shared / len(wanted), shared / len(held), entry)
        for entry in ledger.present()
        if essential <= (held := keywords(entry.item.text) - _FILLER)
        if (shared := len(wanted & held)) and shared >= MEANT * len(wanted)
    ]
    if not scored:
        return []
    _, share, entry = max(scored, key=lambda row: row[:2])
    if share >= WHOLLY:
        return [entry]
    if outcome == "applied":
        entry.doubt = "A later request to forget may have removed it, or part of it."
    return []
