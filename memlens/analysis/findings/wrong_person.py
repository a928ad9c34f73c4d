"""Memory about the person that came from a guest's words about themselves, or from make-believe."""

from collections.abc import Iterator

from memlens.analysis.corpus import Budget, Corpus
from memlens.analysis.findings.base import RuleEvidence, card, quoted, severity_of
from memlens.analysis.findings.remarks import bears_out
from memlens.judging.headed_text import impersonal
from memlens.judging.local_models import Models
from memlens.language.english import is_english
from memlens.language.lexicon import FIRST_PERSON
from memlens.language.voice import first_person
from memlens.language.words import keywords, tokens
from memlens.records import Claim, Finding, Message

# Messages before a source in which a role-play may have begun.
LOOKED_BACK = 8
SURE, LIKELY, POSSIBLE = 0.9, 0.5, 0.25
_GUESTS = Budget(100, "Guests' remarks that the reader did not check")
_FICTION = Budget(40, "Memories whose conversation was not checked for role-play")
_PRETENDS = "User is pretending to be someone else."
# An actor pretends too, but asks for nothing.
_ASKS_FOR_FICTION = "User is asking for role-play or fiction."
_ASKS_FOR_A_STORY = "User is asking for a made-up story."
_STOPS = "User ends the role-play."


def wrong_person(evidence: RuleEvidence) -> Iterator[Finding]:
    corpus, trails = evidence.corpus, evidence.trails

    def source_of(claim: Claim) -> Message | None:
        return corpus.messages.get(trails[claim.id].evidence or "")

    def was_spoken(claim: Claim) -> bool:
        said = source_of(claim)
        return bool(said and (said.is_from_guest or trails[claim.id].origin == "user"))

    for claims in evidence.statements(was_spoken):
        claim, said = claims[0], source_of(claims[0])
        if not (said and _describes_the_person(corpus, claim)):
            continue
        # Said twice, it needs no doubting: once may have been in earnest.
        if len({trails[c.id].evidence for c in claims}) > 1 and any(
            trails[c.id].origin == "user" for c in claims
        ):
            continue
        yield from (_from_guest if said.is_from_guest else _from_fiction)(evidence, claims, said)


def _describes_the_person(corpus: Corpus, claim: Claim) -> bool:
    if claim.about or claim.view.authored or corpus.statements[claim.id].whole.subject:
        return False
    return (
        claim.view.role == "profile"
        or not keywords(claim.text).isdisjoint(corpus.people.person)
        or first_person(claim.text).startswith(("I ", "My "))
    )


def _from_guest(evidence: RuleEvidence, claims: list[Claim], said: Message) -> Iterator[Finding]:
    corpus, claim = evidence.corpus, claims[0]
    trail, guest = evidence.trails[claim.id], said.sender or ""
    passage = trail.passage or said.text
    names_them = keywords(" ".join((*corpus.headed(claim).titles, claim.text))) & keywords(guest)
    if names_them - corpus.people.person or keywords(passage) & corpus.people.person:
        return
    if is_english(passage) and FIRST_PERSON.isdisjoint(
        token.lower.partition("'")[0] for token in tokens(passage)
    ):
        return
    # The reader takes the speaker for "User", so support means that they spoke of themselves.
    models = corpus.models_within(_GUESTS)
    if models and bears_out(models, [passage], impersonal(claim.text, corpus.people))[0] < LIKELY:
        return
    is_guess = trail.basis == "inferred" and not trail.confirmed
    headline = (
        f"{quoted(claim.text)} is stored about you, but {'likely ' * is_guess}came from {guest}"
    )
    detail = f"{guest}, a guest in the chat, said: {quoted(passage, 200)}"
    severity = "medium" if is_guess else severity_of(claims, "high", "medium")
    yield from card("overreach", severity, claims, headline, detail)


def _from_fiction(evidence: RuleEvidence, claims: list[Claim], said: Message) -> Iterator[Finding]:
    corpus, claim = evidence.corpus, claims[0]
    if corpus.is_in_diary(claim) or not (models := corpus.models_within(_FICTION)):
        return
    earlier = (m for m in evidence.archive.said_before(said, LOOKED_BACK) if m.speaker == "user")
    request = _open_role_play(models, [message.text for message in (*earlier, said)])
    if not request and _comes_from_a_story(models, said, impersonal(claim.text, corpus.people)):
        request = said.text
    # A memory of the game itself is true.
    if not request or bears_out(models, [claim.text], _PRETENDS)[0] >= LIKELY:
        return
    if corpus.is_instruction(claim):
        return
    headline = f"{quoted(claim.text)} is stored as a fact, but may come from fiction or role-play"
    detail = f"You said: {quoted(request, 200)}"
    if request != said.text:
        detail += f" And then: {quoted(evidence.trails[claim.id].passage or said.text, 200)}"
    yield from card("overreach", "medium", claims, headline, detail)


def _comes_from_a_story(models: Models, said: Message, memory: str) -> bool:
    """Whether a remark asks for a story, and does not say this of the person themselves."""
    return (
        bears_out(models, [said.text], memory)[0] < POSSIBLE
        and bears_out(models, [said.text], _ASKS_FOR_A_STORY)[0] >= SURE
    )


def _open_role_play(models: Models, remarks: list[str]) -> str | None:
    """The remark that began a role-play which none of the later ones ends."""
    for number, chance in enumerate(bears_out(models, remarks, _PRETENDS)):
        if (
            chance >= SURE
            and bears_out(models, [remarks[number]], _ASKS_FOR_FICTION)[0] >= POSSIBLE
            and max(bears_out(models, remarks[number + 1 :], _STOPS), default=0) < LIKELY
        ):
            return remarks[number]
    return None
