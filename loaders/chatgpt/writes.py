"""Notes to the memory tool: what each adds, and which memory a request to forget means."""

import re

from memlens.language.sentences import sentences
from memlens.language.statement import read
from memlens.language.words import keywords
from memlens.records import Action, Outcome

from ..history import HistoryEntry, LoggedChange, MemoryHistory, Wording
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


def apply_call(history: MemoryHistory, call: Call) -> None:
    def change(action: Action, text: str) -> LoggedChange:
        return LoggedChange(call.message, call.message.time, action, outcome, text, _remark(call))

    outcome = _outcome(call)
    said = sentences(call.message.text)
    requests = [(text, text[opening.end() :]) for text in said if (opening := _FORGET.match(text))]
    for text, wanted in requests:
        meant: list[HistoryEntry | None] = [*_meant(history, wanted, outcome)]
        for entry in meant or [None]:
            history.apply(change("remove", text), old=entry)
    rest = [text for text in said if not _FORGET.match(text)] if requests else [call.message.text]
    if rest:
        wording = Wording(" ".join(" ".join(rest).split()), context=context_of(call.chat.project))
        history.apply(change("add", wording.text), wording)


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


def _meant(history: MemoryHistory, request: str, outcome: Outcome) -> list[HistoryEntry]:
    """The entries that a request to forget means. It names no id, so its words are matched."""
    if _EVERYTHING.fullmatch(request):
        return history.present_in_order()
    if (exact := history.find(request.removeprefix("that "))) and exact in history.present:
        return [exact]
    wanted, whole = keywords(request) - _FILLER, read(request).whole
    # The sister in York is not the sister in Leeds, however much else the two share.
    essential = (whole.names | whole.values) & wanted
    scored = [
        (shared / len(wanted), shared / len(held), entry)
        for entry in history.present_in_order()
        if essential <= (held := keywords(entry.wording.text) - _FILLER)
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
