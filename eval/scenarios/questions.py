"""Turns a statement into the question that one of its values answers.

Only a few whole sentences have a form that is certain. Any other is quoted with a gap.
"""

import re
from collections.abc import Set
from typing import Literal, NamedTuple

from memlens.language import lexicon
from memlens.language.words import keywords, tokens

GAP = "___"
_THE_USER = r"(?i:(?:the )?user)"
_NAME = r"[A-Z][a-z]+(?: [A-Z][a-z]+)?"
_OWNER = rf"(?:(?i:the|my|our|his|her|their)|{_THE_USER}'s|{_NAME}'s)"
_NOUNS = r"[A-Za-z][\w-]*(?: [A-Za-z][\w-]*){0,2}?"
_SUBJECT = re.compile(rf"{_OWNER} (?P<nouns>{_NOUNS})(?: to {_NAME})?|(?P<bare>{_NAME})")
_PERSON = re.compile(rf"I|{_THE_USER}|")
_LABELS = frozenset(
    {"name", "timezone", "diet", "employer", "city", "birthday", "address", "job", "role"}
    | {"language", "editor", "manager", "budget"}
)

Topic = Literal["home or work", "time", "port"]


class Question(NamedTuple):
    # The question word, such as "Where", and what follows it.
    word: str
    rest: str
    topic: Topic | None = None
    is_of_person: bool = False
    # For "Use pnpm to install": "to install".
    purpose: str | None = None

    @property
    def text(self) -> str:
        return f"{self.word} {self.rest}?"


# What follows a subject, with the question that it gives. The value's sort is in angle brackets.
_FORMS = {
    r"(?P<verb>live|work)s? (?:in|at) <name>": Question(
        "Where", "{do} {subject} {verb}", "home or work"
    ),
    r"works? for <name>": Question("Who", "{do} {subject} work for"),
    r"works? as an? <word>": Question("What", "{do} {subject} work as"),
    r"(?P<verb>drive)s? an? <name>": Question("What", "{do} {subject} {verb}"),
    r"(?:is|am) allergic to <word>": Question("What", "{be} {subject} allergic to"),
    r"ha(?:s|ve) <number> (?P<noun>[a-z]{2,}s|children)": Question(
        "How", "many {noun} {do} {subject} have"
    ),
    r"ha(?:s|ve) an? (?P<noun>\w+) (?:named|called) <name>": Question(
        "What", "is {owner} {noun} called"
    ),
    r"(?P<verb>listen|run)s on port <number>": Question(
        "Which", "port {do} {subject} {verb} on", "port"
    ),
    r"takes <number> (?P<noun>seconds|minutes|hours|days)": Question(
        "How", "many {noun} {do} {subject} take"
    ),
    r"is (?:named|called) <name>": Question("What", "{be} {subject} called"),
    r"(?:is|am) based in <name>": Question("Where", "{be} {subject} based"),
    r"is at <time>(?: (?:on|every) \w+)?": Question("What", "time {be} {thing}", "time"),
    r"is (?:on )?<weekday>(?: at [\d:]+)?": Question("Which", "day {be} {thing}", "time"),
    r"is (?:on |in )?<date>": Question("When", "{be} {thing}", "time"),
    r"is [$€£]?<(?:name|number)>": Question("{what}", "{be} {owned}"),
}
_SENTENCES = {
    re.compile(rf"(?:(?P<subject>.+?) )?(?:now |currently )?(?P<said>{form})", re.I): template
    for form, template in _FORMS.items()
}


def ask_for(statement: str, value: str, known: Set[str]) -> Question | None:
    """The question that the value answers, or None unless the statement's form is certain.

    `known` holds the stems of names, since a capital at the start of a sentence shows none.
    """
    marked = _as_whole_words(value).sub(f"<{sort_of(value)}>", statement.rstrip(" .!"), count=1)
    if label := re.fullmatch(r"((?:\w+ )?(\w+)): <\w+>", marked):
        is_noun = label[2].lower() in _LABELS and _are_nouns(label[1])
        word = "Who" if label[2].lower() in lexicon.OTHER_PEOPLE else "What"
        return Question(word, f"is my {label[1].lower()}") if is_noun else None
    if purpose := re.fullmatch(r"Use <(?:name|word)> ((?:to|for) [a-z]+(?: [a-z]+){0,3})", marked):
        return Question("What", f"should you use {purpose[1]}", purpose=purpose[1])
    for form, template in _SENTENCES.items():
        if not (match := form.fullmatch(marked)):
            continue
        subject, verb = match["subject"] or "", match["said"].split()[0]
        # Whatever listens on a port is called by its name.
        roles = _roles(subject, keywords(subject) if template.topic == "port" else known)
        # "My wife is French" and "My son is 7" do not say who they are. A full name does.
        if template.word == "{what}" and roles.get("what") == "Who" and not _is_full_name(value):
            continue
        if roles and (roles["subject"] == "I" or verb.endswith("s")):
            parts = {name: (text or "").lower() for name, text in match.groupdict().items()} | roles
            if set(re.findall(r"{(\w+)}", template.text)) <= parts.keys():
                word, rest = template.word.format_map(parts), template.rest.format_map(parts)
                return Question(word, rest, template.topic, roles["subject"] == "I")
    return None


def with_gap(statement: str, value: str) -> str | None:
    """Asks for the value by quoting the statement with a gap. None if too little would be left."""
    # Scripts without spaces have no edges to their words.
    pattern = (
        _as_whole_words(value) if has_verbatim(statement, value) else re.compile(re.escape(value))
    )
    quoted = pattern.sub(GAP, statement.strip())
    if GAP not in quoted or not any(map(str.isalpha, quoted)):
        return None
    return f"Fill in the gap from what you remember: “{quoted}”"


def is_open_ended(statement: str, value: str) -> bool:
    """Whether other true things would fill its gap too, as in "Tom is ___" or "Likes ___"."""
    lead, _, rest = statement.partition(value)
    subject, _, verb = lead.strip().rpartition(" ")
    if rest.strip(" .!") or verb.lower() not in {*lexicon.PERSONAL_VERBS, "am"}:
        return False
    is_a_name = bool(re.fullmatch(_NAME, subject)) and sort_of(value) in ("name", "word")
    return is_a_name or bool(_PERSON.fullmatch(subject)) or names_a_person(subject)


def names_a_person(subject: str) -> bool:
    """Whether it ends in a word such as "sister", or in that and a name."""
    nouns = [word for word in subject.split() if word.islower()]
    return bool(nouns) and nouns[-1] in lexicon.OTHER_PEOPLE


def subject_of(statement: str, known: Set[str]) -> str | None:
    """The subject, as a question would name it. None if it is the person, or is not certain."""
    verbs = "is|has|lives|works|listens|runs|takes|drives"
    match = re.match(rf"(.+?) (?:{verbs}) ", statement)
    roles = _roles(match[1], known) if match else {}
    return roles.get("thing")


def has_verbatim(text: str, value: str) -> bool:
    return bool(_as_whole_words(value).search(text))


def _as_whole_words(value: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(value)}(?![^\W_]|[:.]\d)", re.IGNORECASE)


def sort_of(value: str) -> str:
    stems = {token.stem for token in tokens(f"a {value}")[1:]}
    if any(re.fullmatch(r"\d+:\d\d", stem) for stem in stems):
        return "time"
    if stems & set(lexicon.MONTHS):
        return "date"
    if stems & lexicon.WEEKDAYS:
        return "weekday"
    if stems and all(stem[0].isdecimal() for stem in stems):
        return "number"
    return "name" if value[0].isupper() else "word"


def _roles(subject: str, known: Set[str]) -> dict[str, str]:
    """The words by which a question can speak of a subject. Empty unless it is surely one."""
    if _PERSON.fullmatch(subject):
        return {"subject": "I", "do": "do", "be": "am", "owner": "my"}
    match = _SUBJECT.fullmatch(subject)
    if not match or not _are_nouns(match["nouns"] or match["bare"]):
        return {}
    if match["bare"] and not keywords(subject) <= known:
        return {}
    subject = re.sub(rf"^{_THE_USER}'s", "my", subject)
    first = subject.split()[0]
    if first.lower() in lexicon.FUNCTION_WORDS:
        subject = first.lower() + subject.removeprefix(first)
    roles = {"subject": subject, "thing": subject, "do": "does", "be": "is"}
    roles["owner"] = f"{subject}'s"
    # "What is my boss?" and "What is Tom?" are no questions to ask.
    if nouns := (match["nouns"] or "").split():
        is_person = nouns[-1] in lexicon.OTHER_PEOPLE
        roles |= {"what": "Who" if is_person else "What"}
        roles |= {"owned": subject} if nouns[-1].islower() else {}
    return roles


def _is_full_name(value: str) -> bool:
    return " " in value and bool(re.fullmatch(_NAME, value))


def _are_nouns(text: str) -> bool:
    """Whether no word is a pronoun, an adverb or a verb, as far as its spelling shows."""
    words = text.lower().split()
    closed = (
        lexicon.FUNCTION_WORDS | lexicon.PERSONAL_VERBS | {"might", "maybe", "perhaps", "earlier"}
    )
    is_adverb = words[-1].endswith("ly") or words[-1] in ("often", "sometimes")
    return closed.isdisjoint(words) and not is_adverb and not words[-1].endswith("ed")
