"""Whether two statements are about the same thing at all."""

import re

from memlens.language import lexicon
from memlens.language.statement import Part
from memlens.language.words import keywords, stem, tokens

_CONTRASTS = [frozenset(map(stem, group)) for group in lexicon.CONTRASTS]
_CONTRASTED = frozenset().union(*_CONTRASTS)
_SUBJECT = re.compile(
    r"((?:[\w.'/-]+ ){1,4}?)(?:is|are|has|have|can(?:not|'t)?|must|should|do(?:es)?(?:n't)?"
    r"|(?:use|run|work|take|need|listen|require|live|go|goe|deploy|release|start)s?)\b"
)
_NO_SUBJECT = (
    lexicon.PERSONAL_VERBS
    | lexicon.PRONOUNS - {"my", "our", "their", "his", "her"}
    | lexicon.NEGATORS
    | lexicon.REJECTIONS
    | lexicon.ATTITUDES
    | {"always", "don't", "do", "when", "if", "yes", "well", "oh"}
)


def same_subject(first: Part, second: Part) -> bool:
    """False for the sister's city and the person's, or the staging port and the production one."""
    for one, other in ((first, second), (second, first)):
        if (
            one.subject
            and one.subject.isdisjoint(other.subject)
            and one.subject.isdisjoint(other.stems)
        ):
            return False
    if _CONTRASTED.isdisjoint(first.stems):
        return True
    for group in _CONTRASTS:
        ours, theirs = group.intersection(first.topic), group.intersection(second.topic)
        if ours and theirs and ours.isdisjoint(theirs):
            return False
    return True


def of_different_things(first: Part, second: Part) -> bool:
    """True for "Unit tests use mocks" and "Integration tests use mocks"."""
    ours, theirs = _own_subject(first, second), _own_subject(second, first)
    if ours and theirs:
        return not any(one[:4] == other[:4] for one in ours for other in theirs)
    one, other = (first, second) if ours else (second, first)
    # "The contractor works…" is not about the person, though "The car is red" may be.
    verbs = [token.lower for token in tokens(other.text)[:3] if token.kind == "word"][:1]
    shared_verb = bool(verbs) and verbs[0] in lexicon.PERSONAL_VERBS & one.words
    return bool(ours or theirs) and shared_verb and one.text.startswith("The ")


def _own_subject(part: Part, other: Part) -> list[str]:
    """The words before a sentence's verb that the other sentence lacks."""
    subject = _SUBJECT.match(part.text)
    if not subject or subject[1].split()[0].lower() in _NO_SUBJECT:
        return []
    known = {term.stem for term in other.terms}
    return [word for word in keywords(subject[1]) if word in part.topic and word not in known]


def one_names_a_country(first: Part, second: Part) -> bool:
    """ "Lives in Lisbon" and "lives in Portugal" may well agree."""
    for wide, narrow in ((first, second), (second, first)):
        countries = {stem(word) for word in wide.words & lexicon.COUNTRIES}
        if countries and wide.names <= countries and narrow.words.isdisjoint(lexicon.COUNTRIES):
            return True
    return False
