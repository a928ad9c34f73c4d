"""A message, and a message among the turns around it."""

from memlens.language.dates import moment
from memlens.language.sentences import shorten
from memlens.records import Message
from memlens.reports import labels
from memlens.reports.trail import turns_around
from memlens.store.snapshot import Snapshot
from memlens.ui.widgets.markup import Html, box, quotation, show


def said_by(message: Message) -> str:
    undone = " · later undone" if message.undone else ""
    return f"{labels.speaker(message)} · {moment(message.time)}{undone}"


def turn(message: Message, passage: str | None = None, brief: bool = False) -> Html:
    who = box("quiet", said_by(message))
    text = shorten(message.text, 280) if brief else message.text
    return box(f"turn {message.speaker}", "", who, quotation(text, passage))


def conversation(snapshot: Snapshot, message: Message, passage: str | None) -> None:
    turns = [
        turn(other, passage)
        if other.id == message.id
        else box("aside", "", turn(other, brief=True))
        for other in turns_around(snapshot, message)
    ]
    number = f", message {message.native_id}" if message.native_id else ""
    show(*turns, box("quiet", f"{labels.place(message)}: {labels.chat(message)}{number}"))
