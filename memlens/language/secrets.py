"""Finds what looks like a password or a key."""

import re
from collections.abc import Iterator

from memlens.prompting import Span
from memlens.spans import merged

# A mask is as long as its secret. Its raised letters tell one secret from another.
DOT, TAG_LETTERS = "•", "ᵇᶜᵈᶠᵍʰʲᵏᵐⁿᵖʳᵗᵛʷᶻ"
SHORTEST_TAG, LONGEST_TAG = 3, 8
MASK = re.compile(f"(?<!{DOT}){DOT}+[{TAG_LETTERS}]{{{SHORTEST_TAG},{LONGEST_TAG}}}")
# A key is long and random; a shorter word after "token:" is a count, a name or a model.
SHORTEST_KEY = 16

# How each kind of key begins, which is left in sight, and the rest of it.
_KEYS = {
    r"sk-(?:proj-|ant-|or-)?|glpat-|xox[abeprs]-|xapp-|GOCSPX-": r"[\w-]{20,}",
    r"[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_": r"\w{16,}",
    r"AKIA|ASIA": r"[A-Z0-9]{16}\b",
    r"AIza|ya29\.|\d{8,10}:AA|(?:xai|pplx|tvly|pypi|nvapi|xkeysib|tskey|m0)-": r"[\w-]{30,}",
    r"(?:hf|npm|gsk|r8|ntn|secret|shpat|dop_v1|lin_api|sbp)_": r"[A-Za-z0-9]{30,}",
    r"SG\.": r"[\w-]{20,}\.[\w-]{30,}",
    r"eyJ": r"[\w-]{10,500}\.eyJ[\w-]{10,}\.[\w-]{16,}",
    r"[Bb]earer |Authorization: Basic ": r"[\w.~+/-]{16,}=*",
    r"hooks\.slack\.com/services/|discord\.com/api/webhooks/": r"[\w/-]{30,}",
    r"[?&](?i:(?:[a-z]+[_-])?(?:api_?)?(?:key|token|secret)|auth|sig|[a-z-]*signature)=": (
        r"[\w.~%+/-]{16,}=*"
    ),
}
_PASSWORD = "pass(?:word|wd|phrase|code)|_pass|pwd|密码|密碼|授权码|パスワード|비밀번호"
_KEY_NAME = (
    "(?:api|access|secret|private|license|consumer)[ _-]?key|secret|token"
    "|密钥|令牌|トークン|토큰|API ?(?:キー|키)"
)
_IS = (
    r"""s?(?: (?:for|to|of|on|at)(?: [\w.'’@-]+){1,6}?| \([\w -]{1,20}\))?["'`*\\]*"""
    r"(?:[ \n](?:(?:was |has been )?(?:changed|reset|updated) to|is|was|from [^ ]{4,40} to)"
    r"(?: now| set to)?:?[ \n]"
    r"| to | [-–—] |['’]s | {0,12}[:=：|][ \n]?|[是为は] ?|[는은] )"
)
_OPENING = r"""["'`*“‘\\ ]{0,4}"""
_VALUE = r"[!#-&(-+\--_a-~£§€À-ÿ]"
_IN_ADDRESS = r"://[^\s/:@]*:([^\s/]{4,})@"
_PIN = (
    rf"(?:(?:\b(?:PIN|[Mm]y pin)(?: code| number)?|[Pp]ass(?:code|word)){_IS}|\b[Pp]in: ?)"
    rf"{_OPENING}(\d{{4,12}})\b"
)
_QUOTED = rf"""(?i:pass(?:word|phrase){_IS}["“`]([^"”`\n]{{6,}})["”`])"""
_PRIVATE_KEY = "-----BEGIN [A-Z ]*PRIVATE KEY"
_BARE_HEADING = re.compile(f"{_PASSWORD}|api keys?|密钥", re.IGNORECASE)

# Every text that holds a secret matches this. It is also valid RE2, which scans a table at once.
CUE = "|".join(
    (
        rf"(?:{'|'.join(_KEYS)})[\w.~%+/-]{{10}}",
        rf"(?i:(?:{_PASSWORD}|{_KEY_NAME})(?:{_IS}{_OPENING}{_VALUE}{{6}}| \S*\d))",
        *(_IN_ADDRESS, _PIN, _QUOTED, _PRIVATE_KEY),
    )
)

_CUE = re.compile(CUE, re.ASCII)
_KEY = re.compile(
    r"(?:(?<![A-Za-z0-9])|(?=[?&]))(?:"
    + "|".join(f"(?:{start})({rest})" for start, rest in _KEYS.items())
    + ")",
    re.ASCII,
)
_BASE64, _GAP = "[A-Za-z0-9+/=]", r"""(?:[\s>"']|\\[nr])+"""
_KEY_BLOCK = re.compile(
    rf"{_PRIVATE_KEY}[A-Z ]*-----(?:\n[\w-]+: .*)*"
    rf"((?:{_GAP}{_BASE64}{{16,}})*(?:{_GAP}{_BASE64}+(?={_GAP}-----END))?)"
)
_BLOCK_LINE = re.compile(rf"\\[nr]|({_BASE64}{{4,}})")
_PLAIN = [re.compile(one, re.ASCII) for one in (_IN_ADDRESS, _QUOTED, rf"{_PIN}(?![-/:])")]
_LABELLED = re.compile(
    r"(?-i:(?<![A-Za-z])|(?![a-z]))(?<!page_)(?<!page)"
    rf"(?:(?P<password>{_PASSWORD})|{_KEY_NAME})"
    rf"(?:{_IS}| (?=\S*\d)){_OPENING}(?P<value>{_VALUE}{{6,}})",
    re.IGNORECASE | re.ASCII,
)
_BARE_VALUE = re.compile(
    rf"""(?:(?P<label>[^:：]{{1,30}}?)(?:[:：] ?| [-–—] ))?"""
    rf"""(?:["“](?P<quoted>[^"”]{{6,}})["”]|(?P<value>{_VALUE}{{6,}}?))(?: \([^()]{{1,40}}\))?\.?"""
)
# What else is noted beside a password. "Mail account" names whose password it is.
_OTHER_FIELD = re.compile(
    r"login|account|host|server|network|user|(?:user |client |app )?id"
    r"|.*\b(?:(?:user|host|nick)?name|port|region|model|ssid|date|updated)",
    re.IGNORECASE,
)
_HOST = re.compile(r"(?:[a-z0-9-]+\.){2,}[a-z]{2,}|[a-z0-9-]+\.(?:com|net|org|io|dev|local|lan)")
# After one of these, "the password to" goes on to a person or a device.
_PASSED_ON = re.compile(
    r"\b(?:sen[dt]|giv|gave|e?mail|text|shar|tell|forg[eo]t|los[et]|kn[eo]w|remember|need|ask)"
    r"\w*(?: [\w'’]+){0,3} $",
    re.IGNORECASE,
)
_ONLY_TO = re.compile(r"""(?!.* from ).* to ["'`*“‘\\ ]*""")
# Mixed characters that are no password: an email address, a time, a path, a compound, some code.
_OTHER_VALUE = re.compile(
    r"""[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,} | \d\d?:\d\d.{0,5} | \d{4}-\d\d-\d\d.*
      | [A-Z]:\\.* | [a-z]{3,}(?:/[a-z]{3,}\d?)+ | [A-Z]+\d*-[a-z]+ed
      | (?:self|this|request|response|req|res|form|config|settings)\.[\w.]+""",
    re.VERBOSE,
)
# The name of a model or a resource: lower-case words and numbers, joined by hyphens.
_SLUG = re.compile(r"(?=.*\b[g-z][a-z]{3,}\b|.*\b[a-z]{5,}\b)(?:(?:[a-z]+|v?\d{1,8})(?:-|$)){3,}")
_PLACEHOLDER = re.compile(
    r"""^[~/<.{\[(%*] | ^\$(?!(?-i:[A-Z]?[a-z]+\d+)$)
      | \.\.\.|\*\*\*|…|•|xxxx|redacted|placeholder|changeme|\w[(\[]
      | (?<![a-z0-9])(?:your(?:[_-]|pass|api|key|token|secret)|example)
      | ^(?:pass(?:word)?|string|token)\??$ | ^\w+://
      | \.(?:json|env|txt|md|key|ya?ml|sh|py|js)\b | ^(?:os|process|env)\.
      | ^(?:1password|oauth2?|sha-?\d+|base64|argon2\w*|2fa\b.*|\d{1,3}-\w+|\d[\d.,]*[km]\b.*)$""",
    re.IGNORECASE | re.VERBOSE,
)
_VARIABLE = re.compile(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+")
_RANDOM_RUN = re.compile(r"[A-Za-z0-9]{10}")
_LONG_PHRASE = re.compile(r"(?:[A-Za-z]{4,}-){2,}[A-Za-z]{4,}|[a-z]{16,}")


def has_secret(text: str, heading: str | None = None) -> bool:
    """True also if the secret has been masked."""
    return bool(MASK.search(text) or re.search(_PRIVATE_KEY, text) or find_secrets(text, heading))


def find_secrets(text: str, heading: str | None = None) -> list[Span]:
    """Where each is, in order. A `heading` such as "Passwords" says what a bare value is."""
    if bare := bare_secret(text, heading):
        return [bare]
    if not _CUE.search(text):
        return []
    spans = list(_shaped(text))
    labelled = filter(None, map(_labelled, _LABELLED.finditer(text)))
    # A key's own shape says best where it ends.
    covered = {at for start, end in spans for at in range(start, end)}
    spans += [span for span in labelled if covered.isdisjoint(range(*span))]
    return merged(spans)


def bare_secret(text: str, heading: str | None) -> Span | None:
    bare = _BARE_VALUE.fullmatch(text) if heading and _BARE_HEADING.search(heading) else None
    if (
        not bare
        or _OTHER_FIELD.fullmatch(bare["label"] or "")
        or _HOST.fullmatch(bare["value"] or "")
    ):
        return None
    part = "quoted" if bare["quoted"] else "value"
    is_secret = bare["quoted"] or bare[part].isdecimal() or _is_password(bare[part])
    return bare.span(part) if is_secret and _is_real(bare[part]) else None


def _shaped(text: str) -> Iterator[Span]:
    for block in _KEY_BLOCK.finditer(text):
        yield from (line.span() for line in _BLOCK_LINE.finditer(text, *block.span(1)) if line[1])
    for key in _KEY.finditer(text):
        start = key.start(key.lastindex or 0)
        value = text[start : key.end()].rstrip(".")
        is_cut_short = text.startswith(("..", "…", "**.", "***"), start + len(value))
        is_random = _RANDOM_RUN.search(value) and re.search(r"\d|[a-z][A-Z]{2}", value)
        if is_random and _is_real(value.strip("./~%")) and not is_cut_short:
            yield start, start + len(value)
    for pattern in _PLAIN:
        yield from (found.span(1) for found in pattern.finditer(text) if _is_real(found[1]))


def _labelled(found: re.Match[str]) -> Span | None:
    value = found["value"].rstrip(".;:)*|\\")
    goes_on = ".." in found["value"] or found.string.startswith(("…", DOT), found.end())
    if goes_on or len(value) <= SHORTEST_TAG or not _is_real(value):
        return None
    if found["password"]:
        is_secret = _is_password(value) and not _names_a_recipient(found)
    else:
        is_mixed = re.search(r"\d\D*[A-Za-z]\D*\d|[a-z][A-Z]\D*\d", value[:200])
        is_name = value.startswith("0x") or _SLUG.fullmatch(value[:200])
        is_secret = len(value) >= SHORTEST_KEY and bool(is_mixed) and not is_name
    return (found.start("value"), found.start("value") + len(value)) if is_secret else None


def _names_a_recipient(found: re.Match[str]) -> bool:
    start, end = found.start(), found.start("value")
    only_to = _ONLY_TO.fullmatch(found.string, start, end)
    return bool(only_to and _PASSED_ON.search(found.string, max(0, start - 60), start))


def _is_password(value: str) -> bool:
    is_odd = re.search(r"[A-Za-z]", value) and re.search(r"[\d@#$%^&]|!.", value)
    return bool(is_odd or _LONG_PHRASE.fullmatch(value))


def _is_real(value: str) -> bool:
    is_other = _VARIABLE.fullmatch(value) or _OTHER_VALUE.fullmatch(value[:200])
    return not (is_other or _PLACEHOLDER.search(value))
