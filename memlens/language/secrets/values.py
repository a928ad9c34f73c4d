"""Reads the value that follows a label: where it ends, and whether it is a real one."""

import re
from enum import IntEnum

from memlens.language.secrets import prose
from memlens.language.secrets.masks import DOT
from memlens.language.secrets.prose import UNSPACED
from memlens.language.spans import Span

LONGEST_PHRASE = 24


class Takes(IntEnum):
    """What a label accepts as its value. The surer the label, the less secret a value need look."""

    RANDOM = 1
    DIGITS = 2
    MIXED = 3
    WORD = 4
    PHRASE = 5


_QUOTED = re.compile(
    r"""(\\{0,3}["'`])((?:(?!\1)(?:\\.|[^\n])){1,500}?)\1(?![A-Za-z0-9])"""
    r"|[“‘«„「『] ?([^\n”’»“」』]{1,500}?) ?[”’»“」』]"
)
# It ends at a space, at markup, at another script, or where the next `name=` starts.
_TOKEN = re.compile(
    rf"""[{UNSPACED}]+[A-Za-z0-9!]*|"""
    rf"""(?:(?!\\[nrt"]|</|<br|[&;,]\w[\w ]{{0,20}}=)[^\s"`“”，。、；！？（）{UNSPACED}])+"""
)
_POLITE_ENDING = re.compile("(?:です|だよ?|입니다|이다|이?에요|예요|이?야)$")
_DIGIT_GROUPS = re.compile(r"\d{1,6}(?: \d{1,6}){1,7}(?![\w:/-]|\.\d)")
_NEXT_WORD = re.compile(r" ([^\W_][\w'’-]*!?)(?![\w:=/@]|\.\w)")
_WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0e7f])+(?:['’/-][^\W\d_]+)*!*")
_UNIT = re.compile(r"[ -](?:char|bit|byte|digit|letter|word|day|hour|minute|second|time|token)")
_STANDS_IN = re.compile(
    rf"""^(?:<.*>|\{{.*|\[.*\]|\[\S*|\(.*\)|\([a-z]*|<[\w-]*|%\w+%|%s|%\(.*|\W*)$
      | ^\$(?!(?-i:[A-Z]?[a-z]+\d+\W*)$)[{{(a-z_] | ^\$\d$ | ^(?:~|\.\.?)/ | ^/[\w.-]+/ | ^[a-z]:\\
      | \.\.\.|\*\*\*|…|{DOT}|xxxx|^x+$
      | ^!(?:vault|secret|env|ref)$|\.[*+]|/g?$
      | [_-]xxx|\]\(|<\w+>|\$(?-i:[A-Z]+_)|^//
      | redacted|placeholder|changeme|\$\{{|\{{\{{|\[\^|\\\(|\\\d
      | (?<![a-z0-9])(?:your(?:[ _-]|pass|api|key|token|secret)|example|replace[_-])|[_-]here$
      | ^(?:pass(?:word)?|passwd|pwd?|string|token|value|empty|dummy)\??$
      | ^\w+:// | ^--?[a-z-]+$
      | \.(?:json|env|txt|md|key|pem|ya?ml|sh|py|js)\b
      | ^(?:os|process|env|self|this|request|response|req|res|form|config|settings|args)[.:]\w
      | ^\)[.\[] | ^\d+,["']\w+["']: | ^(?:pip|npm|brew|apt)\ install\b
      | ^[a-z_][\w.:]*[(\[](?!\w+[)\]]\w)""",
    re.IGNORECASE | re.VERBOSE,
)
_VARIABLE = re.compile(
    r"[A-Z]+(?:_[A-Z]+\d?)+(?:_\d)?|[A-Z][A-Z0-9_]*_(?:KEY|TOKEN|SECRET|PASSWORD)"
    r"|(?=.*(?:[_.]|[a-z][A-Z]|-(?:key|token)$))"
    r"(?=.*(?:(?<![a-z])(?:pass|pwd|secret|token|key|cred)|[a-z](?:Pass|Pwd|Token|Key)))[A-Za-z_.?!*/-]+"
)
# Mixed characters that are something else: an email address, a time, a host, a standard's name.
_OTHER_VALUE = re.compile(
    r"""[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,} | \d\d?:\d\d.{0,5} | \d{4}-\d\d-\d\d(?:T.*)?
      | [a-z]{3,}(?:/[a-z]{3,}\d?)+ | [A-Za-z]+\d*-[a-z]+ed | v?\d+(?:\.\d+){1,3}(?::\d+)?
      | [0-9a-fA-F]{2}(?::[0-9a-fA-F]{2}){4,}
      | (?:[a-z0-9-]+\.)+(?:com|net|org|io|dev|local|lan|test|internal)(?:[:/].*)?
      | (?i:1password|lastpass|keepass\w*|oauth2?|(?:sha|aes|md|utf|wpa|rsa)-?\d+|base64|argon2\w*
          |pbkdf2\S*|2fa\b.*|\d{1,3}-[a-z]+|\d[\d.,]*[km]\b.*|\d{1,2}\+?|\d+(?:st|nd|rd|th))""",
    re.VERBOSE,
)
# The name of a model or a resource: lower-case words and numbers, joined by hyphens.
_SLUG = re.compile(r"(?=.*\b[g-z][a-z]{3,}\b|.*\b[a-z]{5,}\b)(?:(?:[a-z]+|v?\d{1,8})(?:-|$)){3,}")
# A colour or a style's variable. Either could be a password, but is no key.
_NO_KEY = re.compile(r"~?#[0-9a-f]{6,8}|--[a-z-]+\d*", re.IGNORECASE)


def read(text: str, at: int, takes: Takes, is_english: bool = True) -> Span | None:
    """The secret that starts here, without its quotes."""
    if quoted := _QUOTED.match(text, at):
        span = quoted.span(2 if quoted[2] else 3)
        value = text[slice(*span)]
        fits = takes >= Takes.MIXED or _fits(value, takes)
        is_remark = " " in value and is_label_text(value)
        return span if fits and is_real(value) and not is_remark else None
    start, end = token(text, at)
    value = text[start:end]
    if takes > Takes.RANDOM and (groups := _DIGIT_GROUPS.match(text, at)):
        return None if _UNIT.match(text, groups.end()) else groups.span()
    if not is_real(value) or text.startswith(("..", "…", "***"), end):
        return None
    if takes >= Takes.WORD and _WORD.fullmatch(value):
        return _phrase(text, start, end, takes, is_english)
    is_amount = value.isdecimal() and _UNIT.match(text, end)
    return (start, end) if _fits(value, takes) and not is_amount else None


def literal(text: str, at: int) -> Span | None:
    """Where a command's argument is, which is a secret whatever word it is."""
    quoted = _QUOTED.match(text, at)
    span = quoted.span(2 if quoted[2] else 3) if quoted else token(text, at)
    return span if is_real(text[slice(*span)]) and not text.startswith("..", span[1]) else None


def token(text: str, at: int) -> Span:
    match = _TOKEN.match(text, at, at + 10_000)
    value = _POLITE_ENDING.sub("", match[0]) if match else ""
    unopened = "".join(close for opening, close in ("()", "[]", "{}") if opening not in value)
    return at, at + len(value.rstrip(f".,;:?*|\\'’»{unopened}"))


def is_real(value: str) -> bool:
    """False for a placeholder, a variable, a pattern, or a value of some other kind."""
    start = value[:200]
    is_other = _VARIABLE.fullmatch(start) or _OTHER_VALUE.fullmatch(start)
    return len(value) > 1 and not (is_other or _STANDS_IN.search(start))


def is_label_text(value: str) -> bool:
    """Whether a value is a form's own text, such as "Password is required"."""
    return bool(re.search(r"(?i)pass ?(?:word|phrase)|api key|token|^[ ,+)]|[ (+]$", value))


def _fits(value: str, takes: Takes) -> bool:
    start = value[:200]
    if takes == Takes.RANDOM:
        is_mixed = re.search(r"\d\D*[A-Za-z]\D*\d|[a-z][A-Z]\D*\d|^[A-Za-z]{5,}\d\d+\W*$", start)
        is_name = value.startswith("0x") or " " in value or _SLUG.fullmatch(start)
        return len(value) >= 8 and bool(is_mixed) and not (is_name or _NO_KEY.fullmatch(start))
    if takes == Takes.DIGITS:
        return len(value) >= 3 and bool(re.fullmatch(r"[#*]?\d[\d #*-]*", value))
    if takes == Takes.MIXED:
        return len(value) >= 4 and bool(re.search(r"\d|\w[@#$%^&*!]+\w|[@#$%^&]$", start))
    return len(value) >= 3


def _phrase(text: str, start: int, end: int, takes: Takes, is_english: bool) -> Span | None:
    words, ends = [text[start:end].rstrip("!")], [end]
    while len(words) <= LONGEST_PHRASE and (word := _NEXT_WORD.match(text, ends[-1])):
        if word[1].lower() in prose.JOINING:
            break
        words.append(word[1].rstrip("!"))
        ends.append(word.end())
    if re.fullmatch("[a-z] ", text[max(0, start - 2) : start]) and prose.is_name(words[0]):
        return start, ends[-1]
    # "is awkward to type"
    if words[0].islower() and text.startswith(" to ", end):
        return None
    if prose.describes(words, is_english) or (len(words) > 1 and takes < Takes.PHRASE):
        # "is marmalade all lower case", "was pancakes last week"
        is_remark = words[1:] and (prose.is_grammar(words[1]) or words[1] == "last")
        if not is_remark or prose.describes(words[:1], is_english) or prose.leads_on(words[0]):
            return None
        return start, end
    return (
        (start, ends[-1]) if ends[-1] - start > 2 or re.match(f"[{UNSPACED}]", words[0]) else None
    )
