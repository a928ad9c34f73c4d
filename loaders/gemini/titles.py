"""Tells a prompt from an event. A record's title has a translated verb, then the prompt."""

import re
from collections import Counter

from .activity import Activity

_VERBS = (
    *("Prompted", "Said", "Asked", "Submitted query", "Prompt:", "Eingegebener Prompt:"),
    *("Gesagt:", "Has dicho:", "Hiciste la petición", "Υποβλήθηκε το ερώτημα"),
)
_PROMPT = re.compile(
    rf"(?:(?:{'|'.join(_VERBS)})(?:\s+|$)|送信したメッセージ[:：]\s*)(.*)"
    r"|(.*?)\s?と(?:入力し|言い)ました",
    re.DOTALL,
)
_EVENT = re.compile(
    r"(?:Created Gemini Canvas|Used (?:Gemini|Bard|an Assistant)|(?:Gave|Sent) feedback"
    r"|Selected preferred|Cleared (?:previous|conversation)|Added chat from link|フィードバック)"
)
_LABEL = re.compile(r"[^\n:：]{2,40}[:：]\s*")


class Titles:
    """The titles of one file, which are all in one language."""

    def __init__(self, records: list[Activity]) -> None:
        self._known = any(_PROMPT.fullmatch(record.title) for record in records)
        self._learned = None if self._known else _shared_label(records)

    @property
    def understood(self) -> bool:
        return self._known or self._learned is not None

    def prompt(self, record: Activity) -> str | None:
        """The person's words. None if the title is Google's account of an event."""
        if match := _PROMPT.fullmatch(record.title):
            return (match[1] or match[2] or "").strip()
        if self._learned and record.title.startswith(self._learned):
            return record.title.removeprefix(self._learned).strip()
        if record.answer and not self.understood and not is_event(record):
            return record.title
        return None


def is_event(record: Activity) -> bool:
    return bool(_EVENT.match(record.title))


def _shared_label(records: list[Activity]) -> str | None:
    """The label with which most answered titles begin: the verb, in an unknown language."""
    answered = [record.title for record in records if record.answer]
    labels = Counter(match[0] for title in answered if (match := _LABEL.match(title)))
    for label, uses in labels.most_common(1):
        if uses > max(1, len(answered) / 2):
            return label
    return None
