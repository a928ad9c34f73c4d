"""English requests to remember or to forget, and what each is about."""

import re
from collections.abc import Iterator

from memlens.analysis.quoting import is_pasted
from memlens.language.sentences import sentences
from memlens.language.words import keywords

LONGEST_MESSAGE = 8_000
# Every request matches this, which DuckDB can look for quickly.
MAY_ASK = "(?i)rememb|memor|forget|note|in mind|future ref"
# A request is an order or a polite question, so "I remember…" and "do you remember…" are not.
_OPENING = (
    r"(?:^\W*|[,;:—–] +|\b(?=(?:can|could|would|will) you\b)|\b(?:want|need|like) you to "
    r"|\b(?=please\b))(?:(?:and|also|but|so|oh|ok|okay|now|just|please|pls|always|do(?! you)|btw"
    r"|(?:can|could|would|will) you)\b[ ,]*)*"
)
_IN_MEMORY = r"(?:to|in|into) (?:your )?(?:long-term )?(?:memory|memories|notes)"
_REMEMBER = re.compile(
    rf"""{_OPENING}(?:remember(?! (?:when|how|what|me)\b)|memori[sz]e|(?:don.?t|do not|never) """
    r"forget|(?:keep|bear) (?:this |that )?in mind|(?:make|take) a note(?: of)?|note (?:that|down)"
    rf"|(?:save|store|add|commit|put|write) (?P<inner>.{{0,200}}?){_IN_MEMORY}"
    r"|for future reference)\b",
    re.IGNORECASE,
)
# These mostly steer the task at hand, so they count only with a sign of something lasting.
_IN_PASSING = re.compile(
    r"\b(?:note that|in mind|(?:remember|forget)(?: to\b|,)"
    r"|(?<!this|that|. it) (?:in|into|to) memory)",
    re.IGNORECASE,
)
_LASTING = re.compile(r"\b(?:I|my|our|always|never|from now on|in future|every)\b", re.IGNORECASE)
_FORGET = re.compile(
    rf"(?:{_OPENING}|\basked (?:\w+ )?to )(?:forget|stop remembering|(?:delete|remove|erase) "
    r"(?P<inner>.{0,200}?)from (?:your )?(?:memory|memories|notes))\b",
    re.IGNORECASE,
)
_POLITE = re.compile(r"\b(?:can|could|would|will) you\b|\bplease\b", re.IGNORECASE)
_POINTS = re.compile(r"\b(?:that|this|it)\b", re.IGNORECASE)
_FILLER = re.compile(
    r"^\W*(?:(?:that|this|it|about|to|what i (?:said|told you)|everything|all)\b\W*)*"
    r"|\W*\b(?:please|for (?:me|later|next time|the future)|from now on|thanks|ok|okay)\W*$",
    re.IGNORECASE,
)


def to_remember(message: str) -> Iterator[tuple[str, str]]:
    """Each request in a message: the person's words, and the part that is to be kept."""
    for words, subject in _requests(message, _REMEMBER):
        if _LASTING.search(words) or not _IN_PASSING.search(words):
            yield words, subject


def to_forget(message: str) -> Iterator[tuple[str, str]]:
    return _requests(message, _FORGET)


def _requests(message: str, cue: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    said = sentences(message[:LONGEST_MESSAGE].replace("’", "'"))
    for number, sentence in enumerate(said):
        match = cue.search(sentence)
        if not match or (sentence.endswith("?") and not _POLITE.search(sentence)):
            continue
        if is_pasted(message.replace("’", "'"), sentence):
            continue
        # In "Remember that." the subject comes before, and in "Remember this:" after.
        inner = match.groupdict().get("inner") or ""
        own = [inner, sentence[match.end() :], sentence[: match.start()]]
        before, after = said[max(0, number - 1) : number], said[number + 1 : number + 2]
        around = after if sentence.endswith(":") else before if _POINTS.search(sentence) else []
        for text in (*own, *around):
            if keywords(subject := _FILLER.sub("", text).strip(" ?")):
                words = f"{text} {sentence}" if text in before else f"{sentence} {text}"
                yield sentence if text in own else words, subject
                break
