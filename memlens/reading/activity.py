"""Tells an account of an assistant's work from a memory. In doubt, a line is a memory."""

import re
from functools import lru_cache
from typing import Literal

from memlens.language import diary_words as words

Section = Literal["routine", "report", "work", "kept"]

# A longer line says more than that a chore was done.
LONGEST_CHORE = 120
_LEAD = re.compile(
    r"^(?:\[?\d\d?:\d\d\S*(?: ?[A-Za-z]{2,4}\b)?)?[\W_]*(?:(?:I|we|also|then) )*", re.I
)
_CHORE = re.compile(
    r"""(?:(?:re-?)?ran|checked|polled|synced|triggered|executed)\ (?:the\ )?(?:[\w-]+\ )?
        (?:sync|backup|inbox|e?-?mails?|heartbeat|cron(?:\ job)?|tests|script|logs|feeds|queue)
        (?:\ (?:job|script|again|successfully|at\ \S+))*(?:\W*$|[,;:(]|\ [-–—])
      | (?:heartbeat|(?:\w+\ )?(?:sync|backup|cron\ job|health\ check))(?:\ check)?:?
        \ (?:ok|done|completed?|finished|succeeded|passed)(?:\ successfully)?(?:\ (?:at
            |in)\ .{1,12})?\W*$""",
    re.IGNORECASE | re.VERBOSE,
)
_MARKED = re.compile("[✅❌✓✔✗✘☑⏳🔄]")
_CLOCK = re.compile(r"(?<![\d:])\d\d?:[\dx]{2}(?!\d)")
_COMMAND = re.compile(
    r"(?:sudo|git|npm|npx|pnpm|pip|curl|kubectl|docker|systemctl|bash|python3?|node|cd|ls|ssh|grep)"
    r" (?:[\w-]+ ){0,2}(?:-{1,2}\w|[~./]|\S+\.\w{1,4}\b|[\w-]+$)"
)
_TECHNICAL = re.compile(
    r"""[\w*-]\.(?:md|json\w?|py|[jt]sx?|sh|ya?ml|html|css|txt|log|csv|jpe?g|png|xlsx|pdf|toml)\b
      | [a-z]_[a-z] | \w\(\) | (?:^|\s)[~.]?/\w | \w/\w+/ | \b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,}\b
      | \#\d | \bv\d | \d\ ?(?:ms|[kmg]b|%) | \b\d+/\d+\b | →""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_PERSON = re.compile(r"(?:[Tt]he user|[Uu]ser|[A-Z][a-z]+|用户|ユーザー[はが]|사용자[가는]) ?")
# Where something runs stays worth knowing after the work that put it there.
_SETTING = re.compile(r"\b(?:on port \d|\d{1,3}(?:\.\d{1,3}){3}\b|permanently\b|by default\b)")
_FIELD = re.compile(r"([^:：]{1,24})[:：]")
_STATES = re.compile(
    r"\b(?:is|are|has|uses|runs|needs|requires|lives|works|owns|listens|keeps|costs|means|will"
    r"|does|cannot|can't)\b|[是叫]|です|である|입니다|이다",
    re.IGNORECASE,
)


def is_chore(text: str) -> bool:
    """Whether a line only reports a routine done, or nothing new. It is never a memory."""
    return (
        len(text) <= LONGEST_CHORE and _reads_as_chore(_LEAD.sub("", text)) and not is_lasting(text)
    )


def _reads_as_chore(line: str) -> bool:
    if _CHORE.match(line):
        return True
    quiet = words.NOTHING_NEW.search(line)
    if (
        not quiet
        or _STATES.search(line)
        or re.search(r"\b(?:if|when|unless|reply)\b|[如若时]", line, re.I)
    ):
        return False
    return len(quiet[0]) * 2 > len(line) or bool(words.WORK_DONE.search(line[: quiet.start()]))


def is_activity(text: str, titles: tuple[str, ...]) -> bool:
    """Whether a day's note only reports work. `titles` stand over it, the nearest first."""
    return _reads_as_activity(text, _section(titles)) and not is_lasting(text)


def _reads_as_activity(text: str, section: Section | None) -> bool:
    line = _LEAD.sub("", text)
    field = _FIELD.match(line)
    label = field[1].strip() if field else ""
    if section == "kept" or words.FACT_FIELD.fullmatch(label):
        return False
    if _SETTING.search(line) and section != "routine":
        return False
    if _COMMAND.match(line):
        return True
    work, is_marked = words.WORK_DONE.search(line), bool(_MARKED.search(text))
    if words.REPORT_FIELD.fullmatch(label) and (
        section or work or is_marked or _is_technical(line)
    ):
        return True
    if is_marked and (section or _is_technical(line)):
        return True
    if _STATES.search(line[: work.start()] if work else line):
        return False
    if section == "routine":
        return True
    if section == "report":
        return bool(work or _CLOCK.search(text) or _TECHNICAL.search(line))
    if section == "work":
        return bool(work or _CLOCK.match(text) or (not field and _TECHNICAL.search(line)))
    return bool(work and _is_technical(line) and not _is_someone(line[: work.start()]))


def is_lasting(text: str) -> bool:
    """Whether a text holds a decision, a taste, an instruction or a life event."""
    return bool(words.STANCE.search(text) or words.LIFE.search(text))


def _is_technical(text: str) -> bool:
    return bool(_TECHNICAL.search(text) or words.MACHINERY.search(text))


def _is_someone(subject: str) -> bool:
    """Whether a subject is a person, whose work is news and not the assistant's chore."""
    return bool(_PERSON.fullmatch(subject)) and not _is_technical(subject)


@lru_cache(maxsize=1024)
def _section(titles: tuple[str, ...]) -> Section | None:
    section: Section | None = None
    for title in titles:
        if words.KEPT_HEADING.search(title) or words.LIFE.search(title):
            return section or "kept"
        if words.ROUTINE_HEADING.search(title):
            return "routine"
        is_step = (_CLOCK.search(title) or words.WORK_DONE.search(title)) and _is_technical(title)
        if words.REPORT_HEADING.search(title):
            section = "report"
        elif is_step or words.WORK_HEADING.search(title) or _MARKED.search(title):
            section = section or "work"
    return section
