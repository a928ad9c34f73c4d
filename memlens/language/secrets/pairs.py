"""A password that is known by the user's name before it, as in "admin / marmalade"."""

import re
from collections.abc import Iterator

from memlens.language.secrets import labels, prose, values
from memlens.language.secrets.values import Takes
from memlens.language.spans import Span

_BOTH = r"(?:user(?:name)?|login|email) ?(?:/|and|&|:) ?(?:pass(?:word)?|pwd?)"
_REMOTE = r"\b(?:ssh|s?ftp|rdp|vnc|vpn|smtp|imap):"
_OWNER = r"admin|root|[\w.+-]{1,64}@[\w-]+\.[\w.]+"
CUE = (
    rf"(?i:\b(?:{labels.LOGIN}|logged [io]n|logs in|signed in|signs in|{_BOTH})"
    rf"|{_REMOTE}|логин|[账帐]号"
    r"|_cred|(?:account|auth|wi-?fi)\W?[:=]|(?:\badmin|\broot|@[\w.-]+)(?: ?/ ?|:)\S)"
)

_USER = r"""["'`]?(?P<user>[\w.@+\\-]{2,64})["'`]?"""
PAIR = re.compile(rf"{_USER}(?P<between> / |/|:(?!//))(?=\S)")
_LABEL = re.compile(
    rf"(?:(?P<both>{_BOTH})|(?P<login>{labels.LOGIN})"
    r"|(?P<wifi>\bwi-?fi)|\baccount|\bauth)s?(?: details| info)?"
    rf"""(?: (?:{labels.FOR})(?: [\w.'’-]+){{1,4}}?)?["'*]*"""
    r"""(?: ?[:=：]\**| is| are| sind| [-–—]) ?""",
    re.IGNORECASE,
)
_AND = re.compile(rf"{_USER}(?: and|,) ")
_NEARBY = re.compile(
    rf"(?:{labels.LOGIN}|{_REMOTE})[^\n.]{{0,40}}?[ (](?={_USER}(?: / |[/:]))", re.I
)
_BY_NAME = re.compile(rf"(?<![\w/.@:-])(?:{_OWNER})(?: / |[/:])", re.IGNORECASE)
_SIGNING_IN = re.compile(
    r"\b(?:log|sign)\w* ?(?:in|on)(?:to)?\b(?: \S+){0,5}? (?:as \S+ (?:with|using)|with \S+ and) ",
    re.IGNORECASE,
)
_WAYS_IN = re.compile(
    r"(?i)(?:google|github|apple|microsoft|facebook|sso|saml|oauth\d?|oidc|ldap|ssh|passkey|phone"
    r"|log-?(?:in|out)|sign-?(?:in|up|out)|register|https?|localhost|basic|bearer|include)"
)


def find(text: str, start: int, end: int) -> Iterator[Span]:
    spans = []
    for label in _LABEL.finditer(text, start, end):
        takes = Takes.WORD if label["both"] or label["login"] else Takes.RANDOM
        spans.append(second(text, label.end(), Takes.MIXED if label["wifi"] else takes))
        if label["both"] and (user := _AND.match(text, label.end())):
            spans.append(values.read(text, user.end(), takes))
        elif label[0].lower().startswith("cred") and not PAIR.match(text, label.end()):
            spans.append(values.read(text, label.end(), Takes.RANDOM))
    spans += [second(text, lead.end(), Takes.RANDOM) for lead in _NEARBY.finditer(text, start, end)]
    for pattern in (_BY_NAME, _SIGNING_IN):
        spans += [
            _password_at(text, lead.end(), Takes.RANDOM)
            for lead in pattern.finditer(text, start, end)
        ]
    yield from filter(None, spans)


def second(text: str, at: int, takes: Takes) -> Span | None:
    """The password of the pair that starts here."""
    pair = PAIR.match(text, at)
    if not pair or _WAYS_IN.fullmatch(pair["user"]):
        return None
    if pair["user"].lower() in ("user", "username", "email") and takes > Takes.MIXED:
        takes = Takes.MIXED
    # "src/login" is far more often a path.
    is_loose = pair["between"] == "/" and not re.fullmatch(_OWNER, pair["user"])
    return _password_at(text, pair.end(), min(takes, Takes.MIXED) if is_loose else takes)


def _password_at(text: str, at: int, takes: Takes) -> Span | None:
    span = values.read(text, at, takes)
    if not span and takes == Takes.RANDOM and (span := values.read(text, at, Takes.MIXED)):
        # Shorter than a key, but with the capital or the symbol that a password is made to have.
        value = text[slice(*span)]
        span = span if re.search("[a-z]", value) and re.search(r"[A-Z!@#$%&]", value) else None
    value = text[slice(*span)] if span else ""
    is_other = "/" in value or _WAYS_IN.fullmatch(value) or prose.is_grammar(value)
    return None if is_other else span
