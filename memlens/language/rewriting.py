"""Small edits that undo one difference between two sentences, to see whether it is the only one."""

import re

from memlens.language.statement import Part
from memlens.language.words import keywords

_VERB = r"(?:do|does|did|can|could|will|would|should|must|am|is|are|was|were|has|have)"
_UNDONE = [
    (r"\b(?:can ?not|can.?t|can t) (?:stand|bear|abide)", "like"),
    (r"\b(?:hate|dislike|detest|loathe|despise)s?\b", "like"),
    (r"\bprefers? not\b", "like"),
    (r"\b(?:do|does|did) ?(?:not|n.t) (?:ever )?", ""),
    (r"\bcan(?:not|.t)\b", "can"),
    (r"\bwon.t\b", "will"),
    (rf"\b({_VERB}) ?(?:not|n.t)\b", r"\1"),
    (r"\b(?:no longer|never|not) ", ""),
    (r"^no ", "Use "),
    (r"\bno (?:known )?", ""),
    (r"\b(?:avoid|omit|skip|exclude)s?\b", "use"),
    (r"\b(?:stopped|quit|gave up|given up|cancell?ed|dropped)\b", "keep on with"),
    (r"\blacks?\b", "have"),
    (r"\bwithout\b", "with"),
]
_UNDOING = [(re.compile(pattern, re.IGNORECASE), undone) for pattern, undone in _UNDONE]
_CLAUSE = re.compile(r" ?[,;] (?:but |and |so )?| (?:but|though|although|because|so|and(?= i\b)) ")
_REJECTED = re.compile(
    r"""\b(?:rather\ than|instead\ of|as\ opposed\ to|over(?=\ [a-z])|without(?:\ any)?
          |not(?=\ (?:the|an?)\ )|no\ longer\ (?:interested\ in|\w+s)
          |(?:with\ )?(?:minimal|no|little|less)(?!\ longer)
          |avoid(?:s|ing)?|rejects?|free\ of|away\ from)
        \ ([^,;.()]{3,})""",
    re.IGNORECASE | re.VERBOSE,
)
_ENDED = re.compile(
    r"""\b(?:left(?!-)|quit|resigned\ from|replaced|dropped|cancell?ed|sold|abandoned|ditched
          |retired|gave\ up|given\ up|stopped(?:\ using)?|broke\ up\ with|divorced
          |uninstalled|removed|(?:moved|switched|migrated|changed)\ (?:away\ )?(?:from|off))
        \ (.+?)(?=\ (?:with|and|to|for|in|on|last|because)\b|[,;(]|\.?$)
      | ([^,;]+?)\ (?:is|was|has\ been)\ (?:now\ )?
        (?:renamed|replaced|shut\ down|retired|deprecated|removed|sold|cancell?ed)""",
    re.IGNORECASE | re.VERBOSE,
)
_DESCRIBED = re.compile(r"(?!I )([^,;:]{3,50}?)(?:: | (?:is|are|should be|must be) )")
_CHOOSES = re.compile(r"\b(?:prefer\w*|favou?r\w*|rather|instead|want|like|enjoy|value)s?\b", re.I)


def affirmed(sentence: str) -> list[str]:
    """What a sentence denies, as assertions: "I have no pets" gives "I have pets"."""
    found = []
    for clause in _CLAUSE.split(sentence):
        for pattern, undone in _UNDOING:
            plain, changes = pattern.subn(undone, clause, count=1)
            if changes:
                plain = re.sub(r"\b(?:any ?more|at all|any|yet|though)\b ?", "", plain)
                found.append(f"{plain.strip(' .!')}.")
                break
    return [assertion for assertion in found if " " in assertion]


def passed_over(sentence: str) -> list[str]:
    """What a preference is set against: "Prefers trains over flying" gives "flying"."""
    return _REJECTED.findall(sentence) if _CHOOSES.search(sentence) else []


def ended(sentence: str) -> list[str]:
    """What a sentence says is over: "Replaced npm with Yarn" gives "npm"."""
    return [one or other for one, other in _ENDED.findall(sentence)]


def described(sentence: str) -> set[str]:
    """The thing that a sentence describes: "default branch" in "The default branch is main"."""
    found = _DESCRIBED.match(sentence)
    return keywords(found[1]) if found else set()


def with_values_of(sentence: str, own: Part, other: Part) -> str | None:
    """The sentence with the other's numbers, days and times in place of its own."""
    ours, theirs = _values_only_in(own, other), _values_only_in(other, own)
    if not 0 < len(ours) == len(theirs) <= 2:
        return None
    for old, new in zip(ours, theirs, strict=True):
        sentence = sentence.replace(old, new, 1)
    return sentence


def _values_only_in(part: Part, other: Part) -> list[str]:
    rivals = part.values - other.values
    return list(dict.fromkeys(term.text for term in part.terms if term.stem in rivals))
