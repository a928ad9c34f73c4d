"""Finds where a sentence says that a name and a description, or two names, mean one thing."""

import re
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

import regex

from memlens.language import lexicon
from memlens.language.roles import OTHER_ONE, PETS, ROLE, THINGS, WHICH_ONE, role_of
from memlens.language.words import keywords

AliasKind = Literal["person", "pet", "thing", "nickname"]

_WORD = r"\p{Lu}[\p{L}\p{M}]+(?:-\p{L}+|'\p{Lu}\p{L}+)?"
_PROPER = rf"(?-i:(?:(?:Dr|Mr|Mrs|Ms|Prof)\.?\ )?{_WORD}(?:\ {_WORD})?)\b"
_PARTS = {
    "name": rf"[\"“]?\b(?P<name>{_PROPER})[\"”]?",
    "nick": rf"[\"“']?\b(?P<alias>{_PROPER})[\"”']?",
    "role": rf"""(?:(?:new|current|lovely|dear|only|pet|rescue|golden|\w+[-\ ]years?[-\ ]old)\ )?
        \b(?P<alias>(?:(?:{WHICH_ONE}|{OTHER_ONE})[-\ ])?(?:{ROLE})(?:-in-law)?)(?![\w-])""",
    "mine": r"(?:\b(?P<whose>my|our|your|their|his|her)|\b(?:the\ )?(?P<whose>\w+)'s)\ ",
    "thing": rf"\b(?P<alias>(?:(?!(?:the|my|our|an?)\ )[\w-]+\ ){{0,2}}(?:{THINGS}))\b",
    "label": r"[\"“'`]?(?<![\w.-])(?P<name>\p{L}[\w-]*\w)[\"”'`]?",
    "called": r"(?:named|called|nicknamed|known\ as|code-?named)",
    "aka": r"(?:aka|a\.k\.a\.?|(?:also\ |better\ )?known\ as|nicknamed|(?:who\ )?goes\ by)",
    "end": r"(?=\ ?(?:[,.;:!)(—–]|-\ |$)|\ (?:and|but|who|which|that)\b)",
}


def _patterns(*forms: str) -> list[regex.Pattern[str]]:
    return [regex.compile(form.format(**_PARTS), regex.I | regex.X) for form in forms]


_ROLES = _patterns(
    r"(?:^|{mine}){role}(?:\ |,?\ {called}\ |,\ whose\ name\ is\ ){name}",
    r"(?:^|{mine}){role}(?:[,:]\ |\ ?[—–-]\ |\ \(|\ is\ ){name}(?!\ and\ (?-i:\p{{Lu}})){end}",
    r"(?:^|{mine}){role}(?:(?:'s)?\ name(?:\ is|:)|\ is\ {called}|\ goes\ by)\ {name}",
    r"{name}(?:\ is\ |,\ who\ is\ |\ \(|\ ?[—–]\ ?|\ -\ ){mine}{role}(?!'s){end}",
    r"(?:^|(?<=\b(?:with|to|for|from|is)\ )){name},\ {mine}{role}(?=[,.;]|$)",
    r"^{name}(?:\ is\ the\ name\ of|\ is)\ {mine}{role}(?=\ (?:in|at|from|now|since)\b)",
    r"{name}\ \({role}[,;)] | ^{name}(?::|\ [—–-])\ (?!boss){role}(?:[,.;]|$)",
    r"""(?:^|(?:\b(?P<whose>I|we)|^(?:the\ )?(?P<whose>\w+))(?:\ |(?='ve)))
        (?:(?:ha(?:s|ve)|'ve)(?:\ got)?|owns?|adopted)\ (?:an?|one)\ (?:\w+\ )??{role}
        (?:\ {called}\ {name}|(?:,\ |:\ |\ \(){name}{end})""",
    r"(?:^|\b(?P<whose>I|we)\ )(?:named|calls?)\ (?:{mine}|the\ ){role}\ {name}{end}",
)
_THINGS = _patterns(
    r"(?:^|\b(?:the|my|our|their|\w+'s)\ ){thing}\ \((?:{called}\ |hostname:?\ )?{label}\)",
    r"(?:^|\b(?:the|my|our|their|an?|\w+'s)\ ){thing}(?:,|\ is)?\ (?:{called}|{aka})\ {label}",
    r"\b(?:the|my|our)\ {thing},\ {label},",
    r"(?:^{label}\ is|{label},?\ {aka})\ (?:the|my|our|(?:the\ )?user's)\ {thing}{end}",
    r"{label}\ \((?:the|my|our)\ {thing}\) | ^{label},\ (?:the|my|our)\ {thing},",
    r"\bcalls?\ (?:the|my|our|their)\ {thing}\ (?=[\"“'`]|(?-i:\p{{Lu}})){label}",
)
_NICKNAMES = _patterns(
    r"{name}(?:,?\ |\ \(|\ is\ )(?:{aka}|whom?\ \w+\ calls?|prefers\ to\ be\ called)\ {nick}",
    r"{name}'s\ nickname\ is\ {nick} | {nick}\ is\ (?:short|(?:a|my|our)\ nickname)\ for\ {name}",
    r"{name}(?:,\ or\ |,\ |\ \(){nick}\ for\ short | {name}\ \((?=[\"“]){nick}\)",
    r"\b(?:I|we|everyone|friends)\ calls?\ {name}\ (?=[\"“]){nick}",
    r"\bname\ is\ {name}[,;]?\ (?:\w+\ ){{0,3}}(?:calls?\ me|go(?:es)?\ by)\ {nick}",
)
_ANY_ROLE = ROLE.replace("\\ ", " ")
_NICKNAME = r"""\ba\.?k\.?a|known as|nickname|go(?:es)? by|\bcall|short for|for short|\(["“]"""
_WHOSE = r"(?:my|our|your|their|his|her|(?:the )?\S+['’]s)"
# What any text that the patterns here can match has in it, for RE2 to sift many at once.
MAY_NAME = "|".join(
    [
        rf"(?i:\b(?:{_ANY_ROLE}))(?:-in-law|['’]s)*[ ,:(—–-]+"
        r"""(?i:(?:whose|name:?|is|(?:code-?)?named) )*["“]?\p{Lu}""",
        rf"(?i:(?:is|of|[,(—–-]) ?{_WHOSE} (?:\S+[ -]){{0,4}}(?:{_ANY_ROLE})\b)",
        rf"(?i:(?:\(|[:—–-] )(?:\S+[ -]){{0,4}}(?:{_ANY_ROLE})(?:-in-law)?(?:[,;.)]|\s*$|\s*\n))",
        rf"(?i:\b(?:{THINGS})(?: \(|,? (?:is )?(?:code-?)?named|, \S+,))",
        rf"(?i:(?:is |\(|, )(?:the|my|our|user.s) (?:\S+ ){{0,3}}(?:{THINGS})\b)",
        rf"(?i:{_NICKNAME})",
        rf"(?i:\b(?:{_ANY_ROLE})s\b|\b(?:other|another|second) (?:{_ANY_ROLE})\b)",
    ]
)
# Of a sentence in lower case.
_HAS_ROLE, _HAS_THING = (re.compile(rf"\b(?:{words})\b") for words in (_ANY_ROLE, THINGS))
_HAS_NICKNAME = re.compile(_NICKNAME)
_UNSURE = regex.compile(
    r"""\?|\b(?:if|maybe|perhaps|possibly|probably|might|could\ be|may\ be|suppose|imagine|pretend
        |guess|think|seems?|likely|presumably|assum\w+|unsure|not\ sure|whether|let's\ say|e\.g
        |for\ example|role-?play|fictional|story|wish|not\ true)\b""",
    regex.I | regex.X,
)
# In "I taught my sister Python" and "I told my sister Noor was late", the name is not hers.
_TWO_OBJECTS = regex.compile(
    r"""\b(?:t(?:each|aught)|g[ia]v|show|sen[dt]|b(?:uy|ought)|fe+d|t(?:ell|old)|read|got|get|owe
        |len[dt]|not|no|never|n't)\w{0,3}\ $""",
    regex.I | regex.X,
)
_SEVERAL = regex.compile(
    rf"""\b(?:my|our|their|his|her|'s|two|three|four|five|both|[2-9])\ (?:\w+\ )?({ROLE})s\b
       | \b(?:other|another|second)\ ({ROLE})\b""",
    regex.I | regex.X,
)
# What is capitalised or bracketed after a role, and is no name.
_NO_NAME = frozenset(
    """user person name none unknown today tomorrow yesterday tonight everyone someone nobody
    english french german spanish italian irish scottish welsh polish dutch american british
    canadian australian indian chinese japanese korean mexican brazilian russian greek turkish
    catholic muslim jewish christian hindu vegan vegetarian siamese persian adhd ceo cto tbd
    down up off offline online live new old main local remote primary backup default optional
    private public internal external active broken slow legacy prod production staging dev test
    beta free done wip ubuntu debian linux windows macos mac docker aws gcp azure python node rust
    java react ios android http https ssh api cli""".split()  # noqa: SIM905
).union(lexicon.FUNCTION_WORDS, lexicon.WEEKDAYS, lexicon.NUMBER_WORDS, lexicon.OTHER_PEOPLE)
_OWN = frozenset({"my", "our", "i", "we", "user", "person"})


class Naming(NamedTuple):
    name: str
    alias: str
    kind: AliasKind


def namings(
    sentence: str, person: Collection[str] = (), explicit: bool = False
) -> Iterator[Naming]:
    """Each name that a sentence gives to a person, pet or thing.

    `person` holds the person's own names. If `explicit`, a sister must be "my" or "user's".
    """
    lower = sentence.lower()
    cues = [cue.search(lower) for cue in (_HAS_ROLE, _HAS_THING, _HAS_NICKNAME)]
    if not any(cues) or _UNSURE.search(sentence):
        return
    roles, things, nicknames = (
        patterns if cue else []
        for cue, patterns in zip(cues, (_ROLES, _THINGS, _NICKNAMES), strict=True)
    )
    for match in _matches(roles, sentence):
        said = regex.sub(r"^(ex|step|half) ", r"\1-", match["alias"].lower())
        if _is_own(match, person, explicit) and not _TWO_OBJECTS.search(sentence[: match.start()]):
            yield Naming(match["name"], f"my {said}", "pet" if role_of(said) in PETS else "person")
    for match in _matches(things, sentence):
        words = match["alias"].lower().split()
        is_specific = len(words) > 1 or regex.search(
            r"\b(?:my|our|called|named)\b", match[0], regex.I
        )
        is_state = match["name"].islower() and match["name"].endswith(("ed", "ing", "ly"))
        if is_specific and not is_state and lexicon.FUNCTION_WORDS.isdisjoint(words):
            yield Naming(match["name"], f"the {' '.join(words)}", "thing")
    for match in _matches(nicknames, sentence):
        if _is_name(match["alias"]) and match["alias"] != match["name"]:
            yield Naming(match["name"], match["alias"], "nickname")


def roles_with_several(text: str) -> set[str]:
    """The roles that a text gives to more than one: "both my sisters", "my other cat"."""
    return {role_of(match[1] or match[2]) for match in _SEVERAL.finditer(text)}


def _matches(patterns: list[regex.Pattern[str]], sentence: str) -> Iterator[regex.Match[str]]:
    return (m for pattern in patterns for m in pattern.finditer(sentence) if _is_name(m["name"]))


def _is_name(text: str) -> bool:
    words = text.lower().split()
    if text.isupper() and len(text) > 3:
        return False
    return text in ("Will", "May") or (_NO_NAME.isdisjoint(words) and role_of(text) not in PETS)


def _is_own(match: regex.Match[str], person: Collection[str], explicit: bool) -> bool:
    """Whether it is the person's own sister, and not a friend's."""
    whose = (match.groupdict().get("whose") or "").lower()
    if whose in _OWN or not keywords(whose).isdisjoint(person):
        return True
    if explicit or whose not in ("", "your", "their", "his", "her"):
        return False
    # Memory leaves out its subject ("Lives with her partner Sam"), unless it has another one.
    before = match.string[: match.start()].split() if whose else []
    opens_with_verb = not before or before[0].endswith(("s", "ed", "ing"))
    is_subject = not before or before[0].lower() in ("user", "the", "they", "she", "he")
    about_person = opens_with_verb or is_subject or not keywords(before[0]).isdisjoint(person)
    return about_person and lexicon.OTHER_PEOPLE.isdisjoint(word.lower() for word in before)
