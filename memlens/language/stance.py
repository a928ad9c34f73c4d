"""Whether a sentence asserts each of its words, denies it, or only recalls or supposes it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memlens.language import lexicon
from memlens.language.words import Kind, Token, tokens

# `former` is marked as no longer true ("used to"); `past` is only in the past tense ("was").
Mode = Literal["affirmed", "denied", "former", "past", "possible"]

_CLAUSE_OPENERS = frozenset(
    {"but", "however", "though", "although", "because", "so", "whereas", "since", "if", "unless"}
)
_AFTER_AND = lexicon.PRONOUNS | lexicon.AUXILIARIES | lexicon.ATTITUDES | {"now", "the"}
_SET_ASIDE = frozenset({"keep", "keeps", "kept", "keeping", "leave", "left", "rule", "ruled"})
_PARTICLES = frozenset({"out", "away", "off"})
_AFTER_LEFT_SIDE = _PARTICLES | frozenset(
    {"handed", "hand", "side", "knee", "eye", "ear", "arm", "leg", "foot", "shoulder", "hip"}
    | {"wrist", "ankle", "wing", "leaning", "align", "aligned", "is", "a", "an"}
)
_OPPOSING = re.compile(r"is|am|are|was|be|i|you|(?:advis|decid|vot|recommend|warn|argu|caution)\w*")
_EVERYTHING = frozenset({"anything", "everything", "nothing", "anywhere", "anyone"})
# After a negator these make praise or reassurance: "nothing beats", "can't go wrong".
_NOT_A_DENIAL = frozenset(
    {"only", "just", "forget", "worry", "problem", "doubt", "mind"}
    | {"hesitate", "beat", "beats", "better", "go wrong", "reason not", "harm"}
)
_CUES = lexicon.REJECTIONS | lexicon.FORMER | lexicon.FORMER_AHEAD | lexicon.POSSIBLE


class Term(NamedTuple):
    text: str
    stem: str
    kind: Kind
    mode: Mode
    # What a denial is aimed at: "tea" in "no tea after lunch".
    focus: bool = False


def terms(sentence: str) -> list[Term]:
    """The content words of one sentence, each with its mode."""
    clauses = list(_clauses(tokens(sentence)))
    words = {token.lower for clause in clauses for token in clause}
    asked_from = _question_start(clauses) if sentence.rstrip().endswith("?") else len(clauses)
    conditional = "if" in words
    found: list[Term] = []
    for index, clause in enumerate(clauses):
        modes = _modes(clause, conditional)
        if index >= asked_from:
            modes = ["possible"] * len(clause)
        elif found and found[-1].mode == "denied" and _continues_list(clauses[index:]):
            modes = ["denied"] * len(clause)
        found.extend(_content(clause, modes))
    return found


def _question_start(clauses: list[list[Token]]) -> int:
    """ "You live in Oslo, shall I look there?" asserts its first clause and asks the second."""
    asking = lexicon.AUXILIARIES | {"what", "which", "where", "when", "who", "how", "why", "want"}
    openings = (
        clause[1:2] if clause[0].lower in ("so", "but") else clause[:1] for clause in clauses
    )
    return next((n for n, first in enumerate(openings) if first and first[0].lower in asking), 0)


def _clauses(sentence: list[Token]) -> Iterator[list[Token]]:
    clause: list[Token] = []
    for index, token in enumerate(sentence):
        following = sentence[index + 1].lower if index + 1 < len(sentence) else ""
        opens = token.lower in _CLAUSE_OPENERS or (token.lower == "and" and following in _AFTER_AND)
        if token.lower == "but" and clause and clause[-1].lower in _EVERYTHING:
            token, opens = token._replace(lower="except"), False
        elif token.lower == "than" and clause and clause[-1].lower == "other":
            token = token._replace(lower="except")
            clause.pop()
        # "Avoid: tea" and "Previously, tea" keep their cue.
        lead_in = 0 < len(clause) <= 2 and clause[-1].lower in _CUES
        if clause and (opens or (token.kind == "mark" and not lead_in)):
            yield clause
            clause = []
        if token.kind != "mark":
            clause.append(token)
    if clause:
        yield clause


def _continues_list(rest: list[list[Token]]) -> bool:
    """True for the tail of "no tea, coffee or cola"."""
    for clause in rest:
        if len(clause) > 4 or any(token.lower in _AFTER_AND - {"the"} for token in clause):
            return False
        if any(token.lower in ("or", "nor") for token in clause):
            return True
    return False


def _modes(clause: list[Token], conditional: bool) -> list[Mode]:
    words = [token.lower for token in clause]
    mode = _clause_mode(words, conditional)
    modes: list[Mode] = []
    for index in range(len(words)):
        if words[index : index + 2] in (["replaced", "by"], ["replaced", "with"]):
            modes, mode = ["former"] * len(modes), "affirmed"
        elif _denies(words, index):
            if _denies_subject(words, index):
                modes = ["denied"] * len(modes)
            # "Does not avoid" and "no tea without milk" deny twice.
            mode = "affirmed" if mode == "denied" and words[index] in _CUES else "denied"
        else:
            mode = _shift(words, index, mode)
        modes.append(mode)
    return modes


def _clause_mode(words: list[str], conditional: bool) -> Mode:
    phrase = f" {' '.join(words)} "
    if not lexicon.POSSIBLE.isdisjoint(words) or " you may want " in phrase or " may be " in phrase:
        return "possible"
    if conditional and not {"would", "plan", "plans"}.isdisjoint(words):
        return "possible"
    habit_ended = " used to " in phrase and not any(
        f" {verb} used to " in phrase for verb in ("is", "are", "be", "get")
    )
    if habit_ended or " in the past " in phrase or not lexicon.FORMER.isdisjoint(words):
        dates_the_telling = not (habit_ended or lexicon.TELLING.isdisjoint(words))
        return "past" if dates_the_telling or not lexicon.CHANGES.isdisjoint(words) else "former"
    ongoing = not {"has", "have", "since"}.isdisjoint(words)
    if not (ongoing or lexicon.PAST_STATES.isdisjoint(words)):
        return "past" if lexicon.ENDINGS.isdisjoint(words) else "former"
    for word, following in zip(words, [*words[1:], ""], strict=True):
        passive = following.endswith(("ed", "orn")) or following in ("set", "built", "chosen")
        if word == "tried" or (word in ("was", "were") and not passive):
            return "past"
    return "affirmed"


def _denies(words: list[str], index: int) -> bool:
    word, later = words[index], words[index + 1 :]
    following = later[0] if later else ""
    if word in lexicon.NEGATORS:
        idiom = not _NOT_A_DENIAL.isdisjoint((following, " ".join(later[:2])))
        return not idiom and words[index - 1 : index + 1] != ["reason", "not"]
    if word in _SET_ASIDE:
        return not _PARTICLES.isdisjoint(later[:4])
    if word == "against":
        # One can also run tests against a database.
        return index == 0 or any(map(_OPPOSING.fullmatch, words[:index][-2:]))
    if word in ("over", "than"):
        compared = not lexicon.ATTITUDES.isdisjoint(words[:index]) or "rather" in words[:index]
        return (
            compared and " no better " not in f" {' '.join(words)} " and not following[:1].isdigit()
        )
    return (
        word in lexicon.REJECTIONS
        or (word, following) in (("instead", "of"), ("away", "from"), ("clear", "of"))
        or (word in ("out", "off", "wrong", "excluded", "avoided") and _after_verb(words, index))
    )


def _denies_subject(words: list[str], index: int) -> bool:
    """ "Tea is not allowed" denies tea; "has no sugar" and "tea, not coffee" only what follows."""
    if _sets_aside_earlier(words, index):
        return True
    if words[index] == "no":
        return words[index + 1 : index + 2] == ["longer"]
    return words[index] not in ("without", "against", "except") and _after_verb(words, index)


def _sets_aside_earlier(words: list[str], index: int) -> bool:
    """ "Wants tea kept out" names the thing first, unlike "has kept out tea"."""
    participle = words[index] in ("kept", "left", "ruled") and index > 1
    particle, following = [*words[index + 1 : index + 3], "", ""][:2]
    return participle and particle in _PARTICLES and following in ("", "of", "from", "for")


def _after_verb(words: list[str], index: int) -> bool:
    return index > 0 and words[index - 1] in lexicon.AUXILIARIES


def _shift(words: list[str], index: int, mode: Mode) -> Mode:
    word, earlier = words[index], words[:index]
    changed = not lexicon.CHANGES.isdisjoint(earlier)
    age = word == "old" and not {"year", "years", "months", "an"}.isdisjoint(earlier)
    replaced = word in lexicon.FORMER_AHEAD and lexicon.TELLING.isdisjoint(words[index : index + 2])
    opens = earlier[-1:] in ([], ["i"], ["user"], ["has"], ["have"])
    a_side = not _AFTER_LEFT_SIDE.isdisjoint(words[index + 1 :][:2])
    departed = word == "left" and ("for" in words[index:] or (opens and not a_side))
    if (replaced and not age) or departed or (word == "from" and changed):
        return "former"
    arrived = (word == "to" and changed) or (word == "for" and "left" in earlier)
    if mode in ("former", "past") and (word == "now" or arrived):
        return "affirmed"
    if (word, earlier[-1:]) in (("as", ["such"]), ("example", ["for"])) and mode == "affirmed":
        return "possible"
    return mode


def _content(clause: list[Token], modes: list[Mode]) -> list[Term]:
    kept = [
        (index, Term(token.text, token.stem, token.kind, mode))
        for index, (token, mode) in enumerate(zip(clause, modes, strict=True))
        if token.kind != "function" and token.lower not in _CUES
    ]
    denied = [index for index, term in kept if term.mode == "denied" and term.kind != "attitude"]
    words = [token.lower for token in clause]
    cue = next((index for index in range(len(words)) if _denies(words, index)), 0)
    focus = next((index for index in denied if index > cue), denied[0] if denied else None)
    if _sets_aside_earlier(words, cue):
        focus = max((index for index in denied if index < cue), default=None)
    return [term._replace(focus=index == focus) for index, term in kept]
