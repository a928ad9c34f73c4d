"""A value beside its label, in a sentence or as a key and its value."""

import re
from collections.abc import Iterator

from memlens.language.secrets import labels, prose, values
from memlens.language.secrets.tables import is_header
from memlens.language.secrets.values import Takes
from memlens.language.spans import Span

_UNSURE = f"{labels.SHORT_PASSWORD}|{labels.NUMBER}|{labels.KEY}"
CUE = (
    rf"(?i:{labels.SURE}|(?:\b|_)(?:pwd?|p/w|psk|mdp|(?-i:PIN)|puk|cv[vc]2?|t?otp|clave)\b"
    r"|\bparola\b|\b(?:my|her|his|the|our|your) (?:\w+ )?pin\b|\bpin(?:['’]s| \(| [-–—→|])"
    rf"""|(?:{_UNSURE})s?["'`*\\]* *(?:[:=：是は는은]|(?:is |was )?["'`]?[\w-]*\d)"""
    r"|(?:secret|token|combination|combo|\bpin) (?:for|to|of|on) )"
)

_LABEL = re.compile(
    rf"{labels.NOT_A_PRODUCT}(?:(?P<english>{labels.ENGLISH_PASSWORD}|{labels.CODE})|(?P<named>{labels.NAMED_KEY})"
    rf"|(?P<unspaced>{labels.UNSPACED_PASSWORD})|(?P<other>{labels.OTHER_PASSWORD})[^\W\d_]{{0,4}}?"
    rf"|(?-i:(?<![A-Za-z])|(?![a-z])(?<![A-Z]))(?<!page_)(?<!page)"
    rf"(?:(?P<short>{labels.SHORT_PASSWORD})|(?P<number>{labels.NUMBER})|{labels.KEY}))"
    r"(?:(?P<plural>s)?(?:_?\d|_(?:prod|dev|test|old|new))?(?![^\W\d_])|(?(unspaced)|(?!)))",
    re.IGNORECASE,
)
_IS = (
    "is|was|are|were|remains|stays|became|becomes|will be|should be|reads|ist|lautet|war|es|era"
    "|est|était|é|è|är|er|on|je|jest|là|adalah|это|είναι|היא|هي|هو"
)
_CHANGED = (
    r"(?:(?:is|was|has been|got) )?(?:now )?(?:changed|reset|updated|set|rotated) (?:to|from)"
)
_LINK = re.compile(
    r"""["'`*\\\]]*(?:\)(?=:))?(?:"""
    rf"(?P<prose>(?:,?\s{{1,12}}(?:{_CHANGED}|{_IS})|['’]s|\? it(?:['’]s| is))"
    r"(?: (?:now|still|just|simply|currently|actually|always|literally|jetzt|ahora))?:?\s+"
    r"|[ ]?(?:是|为|為|改成|改为|は|는|은|คือ)[:：、]? ?)"
    r"|(?P<to> (?:to|from) )"
    r"""|(?P<field>,?\s+"?value"?[:=] ?|[ \t]{0,20}(?:=>|:=|==?|[:：＝])(?:\*\*|__)?(?:\n?[ \t]*)"""
    r"|>(?=[^<\n]+</)|</t[dh]>\s*<td>)"
    r"|(?P<dash> +(?:[-–—→|]|->) +|\t)"
    r")(?:\*\*(?!\*))?",
    re.IGNORECASE,
)
_SPACE = re.compile(r"""\*{0,2} (?:\*\*)?|(?<![ -~])|(?=\(["'])\(""")
# One more word between a label and its link, or a remark in brackets or commas.
_STEP = re.compile(r" \([^()\n]{1,40}\)|, [^,.\n]{1,40},|,? [\w'’@/-]+(?:\.[\w-]+)*")
_PURPOSE = re.compile(
    rf" ?\(|,| (?:{labels.FOR}|as of|wi-?fi|wlan|here|there|now|I|we|you|she|he|they)\b",
    re.IGNORECASE,
)
_NAME = re.compile(r" [A-Z]\w+")
_ANOTHER_CLAUSE = re.compile(
    r"\b(?:and|or|but|if|when|which|that|because|so|it|unless|as(?! of))\b"
)
MOST_STEPS = 9

# What stands before the label.
_IN_GENERAL = re.compile(
    r"\b(?:an?|any|no|each|every|if|when|whether|unless|forgot|about)\b(?: [\w-]+){0,2} $", re.I
)
_CHANGING = re.compile(
    r"\b(?:chang|(?:re)?set|updat|mov|rotat|switch)\w*(?: [\w'’-]+){0,4} $", re.I
)
_GIVING = re.compile(
    r"\b(?:(?:with|us(?:es?|ing)|has)(?: the)?"
    r"|(?:user(?:name)?|login|ssid|connect):? \S+(?: and| /)?"
    r"|(?:wi-?fi|network|ssid|user|login)\b[^.\n]{1,40},) $",
    re.IGNORECASE,
)
_FIELD_START = re.compile(r"""(?:^|[\n_,;|/{(-]|\b(?:wi-?fi|db|admin|root))[\s"'*]*$""", re.I)
_VALUE_FIRST = re.compile(
    r"""(?:(?P<using>\b(?:us(?:e[sd]?|ing)|set|enter|type|try|with) )|(?<!\S))"""
    r"""(?P<value>["“`][^"”`\n]+["”`]|\S+) (?:as|is|was|(?(using)for|(?!))) """
    r"(?:the|my|our|your|his|her|their|its)(?: [\w'’-]+){0,3} $",
    re.IGNORECASE,
)
_ENDS_THERE = re.compile(rf"\s*(?:$|[.,;!)\n]|(?:{labels.FOR}|and|when|now|\w+where)\b)")
# What leads from one value to another: the one before it, or the next in a list.
_AND_ALSO = re.compile(
    r"""["'`”]?,? \(?(?:not|(?:it )?was|previously|formerly|used to be|instead of|or|to|→|->"""
    r"|(?:and )?(?:the )?(?:old|new) one (?:is|was)|(?:but )?(?:is )?now(?: it['’]s| it is)?) "
)
_IN_A_LIST = re.compile(r"""["'`”]?(?:,? and |[,;] ?| / | )""")
_NAME_IN_CODE = re.compile(r"[A-Za-z_]+[_.][A-Za-z_.]+(?![\w!@#$%&*])")
_IN_BRACES = re.compile(r"""\{[^{}]{1,2000}\}""")
_SENTENCE = re.compile(r"(?:[^\W\d_]+ ){3,23}[^\W\d_]+(?=[.!]?(?:$|\n))")


def find(text: str, start: int, end: int) -> Iterator[Span]:
    for label in _LABEL.finditer(text, start, end):
        before = text[max(0, label.start() - 80) : label.start()]
        if re.search(r"(?i)user(?:name)?(?: ?/ ?|:)$", before):
            # "user/pass" labels a pair.
            continue
        for at, takes, is_english in _places(text, label, before):
            if spans := list(_values(text, label, at, takes, is_english)):
                yield from spans
                break
        if (label["english"] or label["number"]) and _ENDS_THERE.match(text, label.end()):
            yield from _value_first(text, label, before)


def _places(text: str, label: re.Match[str], before: str) -> Iterator[tuple[int, Takes, bool]]:
    """Where a label's value may start, and how much like a secret it must look there."""
    most, at = _most_accepted(label, before), label.end()
    if space := _SPACE.match(text, at):
        is_given = not label["plural"] and _GIVING.search(before)
        if label["number"]:
            # "Pin 2024 to the top"
            takes = Takes.RANDOM if label[0] == "Pin" else Takes.DIGITS
        else:
            takes = min(most, Takes.WORD if is_given else Takes.MIXED)
        if not _LINK.match(text, at) and (is_given or label[0].lower() != "pass"):
            yield space.end(), Takes.RANDOM if label["named"] else takes, True
    for _ in range(MOST_STEPS):
        gap = text[label.end() : at]
        if (link := _LINK.match(text, at)) and (takes_here := _takes(label, before, gap, link)):
            is_english = not (label["other"] or (link["prose"] or "").strip() in ("è", "é"))
            yield link.end(), min(most, takes_here), is_english
            if link[0] != " on " and not link["to"]:
                return
        if not (step := _STEP.match(text, at)):
            return
        at = step.end()


def _most_accepted(label: re.Match[str], before: str) -> Takes:
    if label["english"] or label["other"] or label["unspaced"]:
        return Takes.PHRASE
    if label["named"]:
        return Takes.WORD
    if label["number"]:
        return Takes.WORD if label[0] == "PIN" else Takes.DIGITS
    if not label["short"] or (label[0] == "PASS" and not before.endswith("_")):
        return Takes.RANDOM
    is_also_a_word = label["short"].lower() in ("pass", "clave", "parola", "mnemonic")
    is_field = _FIELD_START.search(before) or _GIVING.search(before)
    return Takes.PHRASE if is_field or not is_also_a_word else Takes.RANDOM


def _takes(label: re.Match[str], before: str, gap: str, link: re.Match[str]) -> Takes | None:
    is_purpose = _PURPOSE.match(gap) or (_NAME.fullmatch(gap) and not prose.is_about(gap[1:]))
    if gap and not is_purpose and (gap.count(" ") > 3 or any(map(prose.is_about, gap.split()))):
        # "The password manager is …" tells of something else.
        return None
    if link["to"]:
        # In Polish it means "is".
        return Takes.WORD if _CHANGING.search(before) or label["other"] else None
    if link[0] == " on " and not label["other"]:
        return None
    if "|" in link[0] and is_header(link.string, link.end()):
        return None
    # `connect(password, host=…)`
    is_in_a_list = gap.count(",") == 1 and not gap.endswith(")")
    is_in_a_list |= gap.startswith(",") and link[0] == "="
    if (gap[-1:].isdecimal() and link[0] == ":") or (is_in_a_list and not link["prose"]):
        return None
    if _ANOTHER_CLAUSE.search(gap) or (label["named"] and link["dash"]):
        return Takes.RANDOM
    is_several = label["plural"] or link[0].strip("`* ") in ("are", "were")
    if (
        (gap and not is_purpose)
        or is_several
        or (not label["other"] and _IN_GENERAL.search(before))
    ):
        return Takes.MIXED
    if "=" in link[0] and " " in link[0] and _NAME_IN_CODE.match(link.string, link.end()):
        return None
    is_assigned = "=" in link[0] and " " not in link[0]
    # A name in backticks is being explained.
    return Takes.WORD if link["dash"] or is_assigned or link[0][0] == "`" else Takes.PHRASE


def _values(
    text: str, label: re.Match[str], at: int, takes: Takes, is_english: bool
) -> Iterator[Span]:
    if label["plural"] and takes >= Takes.MIXED:
        if braces := _IN_BRACES.match(text, at):
            starts = re.compile(r'": ?(?=")').finditer(text, *braces.span())
            yield from filter(None, (values.literal(text, start.end()) for start in starts))
            return
        at += text.startswith(('["', "['"), at)
    span = _whole_phrase(text, label, at, takes) or values.read(text, at, takes, is_english)
    if not span and takes == Takes.WORD and text[at - 1] == "=":
        # `PGPASSWORD=marmalade psql`: the next word is no part of it.
        span = values.literal(text, at)
        span = None if span and prose.describes([text[slice(*span)]]) else span
    while span:
        yield span
        more = _AND_ALSO.match(text, span[1])
        more = more or (_IN_A_LIST.match(text, span[1]) if label["plural"] else None)
        span = more and values.read(text, more.end(), min(takes, Takes.MIXED))


def _whole_phrase(text: str, label: re.Match[str], at: int, takes: Takes) -> Span | None:
    """Where a passphrase is that reads as a sentence, or as a wallet's list of words."""
    sentence = takes == Takes.PHRASE and _SENTENCE.match(text, at)
    if not sentence or not re.search("(?i)phrase|mnemonic", label[0]):
        return None
    words = sentence[0].split()
    about, grammar = sum(map(prose.is_about, words)), sum(map(prose.is_grammar, words))
    is_list = len(words) >= 12 and grammar * 4 <= len(words)
    return sentence.span() if is_list or not (about or words[0] in prose.JOINING) else None


def _value_first(text: str, label: re.Match[str], before: str) -> Iterator[Span]:
    """Finds a value that comes before its label: "Use marmalade as the password"."""
    if match := _VALUE_FIRST.search(before):
        is_alone = match["using"] or re.search(r"(?:^|[.\n-]) ?$", before[: match.start()])
        takes = Takes.DIGITS if label["number"] else Takes.WORD if is_alone else Takes.MIXED
        if span := values.read(text, label.start() - len(before) + match.start("value"), takes):
            yield span
