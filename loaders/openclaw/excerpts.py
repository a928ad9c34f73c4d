"""The copies of conversations inside a workspace: session notes and dreaming's corpus."""

import re

from memlens.language.sentences import count
from memlens.reading.collector import Collector
from memlens.reading.decode import as_text, json_in
from memlens.records import Message, View

from .conversations import Conversations, Quoted, SessionName, session_name
from .dreams import is_dream_output
from .layout import CORPUS
from .speech import is_diary_prompt
from .wording import letters

# The corpus cuts a message at 280 UTF-16 units or sooner, and an emoji takes two of them.
MAYBE_CUT_SHORT = 140
_CORPUS_LINE = re.compile(
    r"\[(?P<file>[^\[\]]+)#L(?P<line>\d+)\] (?P<role>User|Assistant): ?(?P<text>.*)"
)
_TURN = re.compile(r"(user|assistant): ?(.*)")
_FIELD = re.compile(r"- \*\*(Session Key|Session ID|Source|Reason)\*\*: *(.*)")


def is_session_note(text: str) -> bool:
    lines = text.lstrip().split("\n")
    return lines[0].startswith("# Session:") and any(
        _FIELD.fullmatch(line) or _TURN.fullmatch(line) for line in lines
    )


def take_turns(
    out: Collector, talk: Conversations, view: View, path: str, lines: list[str]
) -> None:
    """Record a session note's heading and turns, and blank their lines."""
    starts = [number for number, line in enumerate(lines) if _TURN.fullmatch(line)]
    fields = {}
    for number, line in enumerate(lines[: starts[0] if starts else None]):
        if field := _FIELD.fullmatch(line):
            fields[field[1]], lines[number] = field[2].strip(), ""
            out.passage(view, path, f"{field[1]}: {field[2]}", "label", number + 1, number + 1)
    session = SessionName(
        view.owner, fields.get("Session ID") or path, fields.get("Session Key", "")
    )
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        role, _, first = lines[start].partition(":")
        # Newer releases write a turn as one JSON string, so whatever follows is a note.
        if (text := _unquoted(first.strip())) and (role, end) == ("assistant", len(lines)):
            end = start + 1
        elif not text or any(lines[start + 1 : end]):
            text = "\n".join([first, *lines[start + 1 : end]]).strip()
        talk.add_excerpt(session, path, (start + 1, end), role, text, source=path)
        out.keep_secrets(view, path, "\n".join(lines[start:end]), start + 1, end)
        lines[start:end] = [""] * (end - start)


class SessionCorpus:
    """The files of one workspace's session corpus. A message can run on from one to the next."""

    def __init__(self, out: Collector, talk: Conversations, owner: str | None) -> None:
        self._out = out
        self._talk = talk
        self._owner = owner
        self._paths: set[str] = set()
        # By a message's place in its transcript: its first excerpt, and its record.
        self._begun: dict[tuple[str, ...], tuple[str, Message]] = {}

    def read(self, path: str) -> None:
        out, view = self._out, self._out.use(CORPUS, self._owner)
        self._paths.add(path)
        with out.reading(path, view) as file:
            odd = []
            for number, line in enumerate(out.text(file).text.split("\n"), start=1):
                if excerpt := _CORPUS_LINE.fullmatch(line):
                    self._add(path, number, excerpt)
                elif line.strip():
                    odd.append(number)
                    out.passage(view, path, line, "log", number, number)
            if odd:
                out.warn(path, odd[0], f"{count(len(odd), 'line')} could not be read as a message.")

    def _add(self, path: str, number: int, excerpt: re.Match[str]) -> None:
        place, text = excerpt.group("file", "line", "role"), excerpt["text"]
        first, message = self._begun.get(place, ("", None))
        # A long message gives an excerpt for every 800 characters, each under the same label.
        # Only the first shows who really wrote it.
        if message and (text == first or len(first) >= MAYBE_CUT_SHORT):
            is_new = text != first and letters(text) not in letters(message.text)
            if is_new and message.path in self._paths:
                message.text += f" … {text}"
            self._talk.quoted[path].append(Quoted(message, number, number))
            return
        role = excerpt["role"].lower()
        message = self._talk.add_excerpt(
            SessionName(self._owner, session_name(excerpt["file"])),
            path,
            (number, number),
            "system" if role == "user" and _is_stray_report(text) else role,
            text,
            source=excerpt["file"],
            cut_short=len(text) >= MAYBE_CUT_SHORT,
        )
        if message:
            self._begun[place] = text, message


def _is_stray_report(text: str) -> bool:
    """True for a later part of the diary prompt, which lists dream output."""
    return is_dream_output(text) and not is_diary_prompt(text)


def _unquoted(text: str) -> str:
    return as_text(json_in(text)) if text.startswith('"') else ""
