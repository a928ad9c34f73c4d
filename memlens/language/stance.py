"""Whether a sentence asserts each of its words, denies it, or only recalls or supposes it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memlens.language import lexicon
from memlens.language.remembered import Remembered
from memlens.language.words import KEYWORD_KINDS, Kind, Token, tokens

# `former` is marked as no longer true ("used to"); `past` is only in the past tense ("was").
Mode = Literal["affirmed", "denied", "former", "past", "possible"]

_CLAUSE_OPENERS = frozenset(
    {"but", "however", "though", "although", "because", "so", "whereas", "since", "if", "unless"}
)
_JOINTS = _CLAUSE_OPENERS | {"and", "than"}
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
_DENYING = (
    lexicon.NEGATORS
    | lexicon.REJECTIONS
    | _SET_ASIDE
    | {"over", "than", "instead", "away", "clear", "out", "off", "wrong", "excluded", "avoided"}
)
_SHIFTING = lexicon.FORMER_AHEAD | {"left", "from", "now", "to", "for", "as", "example"}
# Most sentences have none of these, and so assert every word. A new rule below adds its word here.
_MAY_NOT_ASSERT = (
    _CUES
    | _DENYING
    | lexicon.PAST_STATES
    | lexicon.CHANGES
    | {"but", "may", "used", "past", "tried", "was", "were", "replaced", "such", "example"}
)
# In tokens. No one writes a longer clause, and the rules look along the whole of it at each word.
_LONGEST_CLAUSE = 300


class Term(NamedTuple):
    text: str
    stem: str
    kind: Kind
    mode: Mode
    # What a denial is aimed at: "tea" in "no tea after lunch".
    focus: bool = False


def terms(sentence: str) -> list[Term]:
    """The content words of one sentence, each with its mode."""
    return terms_of(tokens(sentence), sentence.rstrip().endswith("?"))


def terms_of(sentence: list[Token], is_question: bool) -> list[Term]:
    words = {token.lower for token in sentence}
    if not is_question and words.isdisjoint(_MAY_NOT_ASSERT):
        return list(filter(None, map(_asserted, sentence)))
    clauses = list(_clauses(sentence))
    asked_from = _question_start(clauses) if is_question else len(clauses)
    conditional = "if" in words
    found: list[Term] = []
    for index, clause in enumerate(clauses):
        modes = _modes(clause, conditional)
        if index >= asked_from:
            modes = ["possible"] * len(clause)
        elif found and found[-1].mode == "denied" and _continues_list(clauses[index : index + 50]):
            modes = ["denied"] * len(clause)
        found.extend(_content(clause, modes))
    return found


def subject_matter(text: str) -> list[str]:
    """The stems that a text is about, in order, whatever stance it takes to them."""
    found = [t.stem for t in tokens(text) if t.kind in KEYWORD_KINDS and t.lower not in _CUES]
    return list(dict.fromkeys(found))


def _as_asserted(token: Token) -> Term | None:
    is_content = token.kind not in ("function", "mark")
    return Term(token.text, token.stem, token.kind, "affirmed") if is_content else None


_asserted = Remembered(_as_asserted).__getitem__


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
        if token.kind != "mark" and token.lower not in _JOINTS and len(clause) < _LONGEST_CLAUSE:
            clause.append(token)
            continue
        following = sentence[index + 1].lower if index + 1 < len(sentence) else ""
        opens = token.lower in _CLAUSE_OPENERS or (token.lower == "and" and following in _AFTER_AND)
        if token.lower == "but" and clause and clause[-1].lower in _EVERYTHING:
            token, opens = token._replace(lower="except"), False
        elif token.lower == "than" and clause and clause[-1].lower == "other":
            token = token._replace(lower="except")
            clause.pop()
        # "Avoid: tea" and "Previously, tea" keep their cue.
        lead_in = 0 < len(clause) <= 2 and clause[-1].lower in _CUES
        opens |= len(clause) >= _LONGEST_CLAUSE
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
    if not conditional and _MAY_NOT_ASSERT.isdisjoint(words):
        return ["affirmed"] * len(words)
    mode = _clause_mode(words, conditional)
    modes: list[Mode] = []
    for index, word in enumerate(words):
        if word == "replaced" and words[index + 1 : index + 2] in (["by"], ["with"]):
            modes, mode = ["former"] * len(modes), "affirmed"
        elif word in _DENYING and _denies(words, index):
            if _denies_subject(words, index):
                modes = ["denied"] * len(modes)
            # "Does not avoid" and "no tea without milk" deny twice.
            mode = "affirmed" if mode == "denied" and word in _CUES else "denied"
        elif word in _SHIFTING:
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
    kept = [n for n, t in enumerate(clause) if t.kind != "function" and t.lower not in _CUES]
    focus = _focus(clause, [n for n in kept if modes[n] == "denied"]) if "denied" in modes else None
    return [
        Term(clause[n].text, clause[n].stem, clause[n].kind, modes[n], n == focus) for n in kept
    ]


def _focus(clause: list[Token], denied: list[int]) -> int | None:
    denied = [index for index in denied if clause[index].kind != "attitude"]
    words = [token.lower for token in clause]
    cue = next((n for n, word in enumerate(words) if word in _DENYING and _denies(words, n)), 0)
    if _sets_aside_earlier(words, cue):
        return max((index for index in denied if index < cue), default=None)
    return next((index for index in denied if index > cue), denied[0] if denied else None)
