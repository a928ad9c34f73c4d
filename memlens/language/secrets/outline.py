"""Values that stand under a heading, a parent bullet or a parent key that labels them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from memlens.language.secrets import labels, pairs, values
from memlens.language.secrets.values import Takes
from memlens.language.spans import Span

_ANY = f"{labels.SURE}|{labels.LOGIN}|\\bpin|pwd?|codes|secret|token"
_MARKS = r"""[\s*_"'`:：=|>{\[-]"""
CUE = (
    rf"(?i:(?:{_ANY})[a-z]{{0,2}}{_MARKS}*\n"
    rf"|(?:{_ANY})s? (?:\(|&|and |(?:{labels.FOR}) ))"
)

_TITLE = re.compile(
    rf"{labels.NOT_A_PRODUCT}(?:(?P<sure>{labels.PASSWORD}|{labels.CODE}|\bpwd?)|(?P<number>\b(?:pin|cv[vc]|puk)|^code(?=s))"
    rf"|(?P<key>{labels.NAMED_KEY}|secret|token|密钥)|{labels.LOGIN})(?P<plural>e?[sn])?"
    rf"(?: \(.*\)| (?:&|and|{labels.FOR})(?: [\w.'’-]+){{1,3}})?$",
    re.IGNORECASE,
)
# A line of a program, a field with its value, or the title of some steps: "Reset your password".
_NO_TITLE = re.compile(
    r"(?:if|elif|while|for|def|class|with|except|case|import|from|return)\b|.*\S[(=.]\w|.*: \S"
    r"|(?i:(?:re)?set|change|forgot|how|create|get|choose|enter|use|\w+ing (?:an?|the|your)) "
)
_LINE = re.compile(r"^(?P<indent>[ \t]*)(?P<mark>#+ |[-*+•] |\d+[.)] )?(?P<text>.*?)\r?$", re.M)
_FIELD = re.compile(r"""[*"']*(?P<name>[^:：=\n]{1,40}?)[*"']*(?:[:：]\**\s*| = | [-–—] )(?=\S)""")
_NOTHING_MORE = re.compile(r"""["'`”*]*(?: \([^()]{1,40}\))?[.,]?\s*""")
# What else is noted beside a password. "Mail account" names whose password it is.
_OTHER_FIELD = re.compile(
    r"login|account|host|server|network|user|e-?mail address|(?:user |client |app )?id|url|type"
    r"|.*\b(?:(?:user|host|nick)?name|port|region|model|ssid|date|updated|manager|notes?|owner"
    r"|policy|hint|status|length|description|title|format|location|storage|provider|method"
    r"|site|service|source|vault)",
    re.IGNORECASE,
)
MOST_LINES = 500


def find(text: str, start: int, end: int) -> Iterator[Span]:
    for title in _LINE.finditer(text, start, end):
        # Without one of these it is more likely the end of a wrapped sentence.
        is_set_off = title["mark"] or re.search(r"[:*{\[|>]|^[A-Z]\S*(?: \S+)?$", title["text"])
        if is_set_off and (takes := labelling(title["text"])):
            for line in _below(text, title):
                # In a section of prose, only the first line can be a phrase with no name before it.
                is_first = not text[title.end() : line.start()].strip()
                if span := _value_in(line["text"], takes, is_first and _is_singular(title["text"])):
                    yield line.start("text") + span[0], line.start("text") + span[1]


def under(heading: str, text: str) -> Iterator[Span]:
    if (takes := labelling(heading)) and (span := _value_in(text, takes, _is_singular(heading))):
        yield span


@lru_cache(maxsize=4096)
def labelling(title: str) -> Takes | None:
    """What counts as a secret under a heading or a column's name. None for "Password rules"."""
    if not (match := _title(title)):
        return None
    if match["sure"]:
        return Takes.PHRASE
    return Takes.DIGITS if match["number"] else Takes.RANDOM if match["key"] else Takes.MIXED


def _title(title: str) -> re.Match[str] | None:
    if len(title) > 80:
        return None
    name = re.sub(rf"^{_MARKS}+|{_MARKS}+$", "", title)
    match = None if _NO_TITLE.match(name) else _TITLE.search(name)
    return match if match and name.count(" ", 0, match.start()) <= 3 else None


def _is_singular(title: str) -> bool:
    return bool((match := _title(title)) and not match["plural"])


def _below(text: str, title: re.Match[str]) -> Iterator[re.Match[str]]:
    mark, depth = title["mark"] or "", len(title["indent"])
    has_begun, is_key = False, title["text"].islower()
    for _, line in zip(range(MOST_LINES), _LINE.finditer(text, title.end() + 1), strict=False):
        own = line["mark"] or ""
        # A title with no mark also heads the lines at its own margin, unless they are YAML's keys.
        is_beside = len(line["indent"]) == depth and (own or not (depth or is_key))
        if own.startswith("#"):
            if not mark.startswith("#") or len(own) <= len(mark):
                return
        elif not line["text"].strip("=- "):
            if has_begun and not mark:
                return
        elif mark.startswith("#") or len(line["indent"]) > depth or (not mark and is_beside):
            has_begun = True
            yield line
        else:
            return


def _value_in(line: str, takes: Takes, may_be_phrase: bool) -> Span | None:
    field = _FIELD.match(line)
    at = field.end() if field else 0
    if takes >= Takes.MIXED:
        for start in {0, at}:
            is_pair = (pair := pairs.PAIR.match(line, start)) and (start or pair["between"] != ":")
            if is_pair and (span := pairs.second(line, start, Takes.WORD)):
                return span
    if field and _OTHER_FIELD.fullmatch(field["name"]):
        return None
    if not (field or may_be_phrase):
        takes = min(takes, Takes.WORD)
    if takes == Takes.MIXED:
        takes = Takes.RANDOM
    span = values.read(line, at + 2 * line.startswith("**", at), takes)
    if not span:
        return None
    value = line[slice(*span)]
    # A capital and a full stop make a sentence of it.
    is_sentence = not field and " " in value and value[0].isupper() and line.endswith(".")
    is_mixed = field and values.read(line, at, Takes.RANDOM)
    return (
        span if is_mixed or (_NOTHING_MORE.fullmatch(line, span[1]) and not is_sentence) else None
    )
