"""Turns of phrase by which an answer sets a value aside, or puts one forward.

`memlens.language.stance` reads one clause of a memory. An answer also corrects itself, cites its
notes, plans and suggests, so these cues overrule it for the words in their group.
"""

from collections.abc import Iterator
from typing import Literal

import regex

from memlens.language.stance import Mode

# `elsewhere` is true of someone or something else.
Standing = Mode | Literal["elsewhere"]

_GOES_ON = r"(?:[^.!?;\n]|\.(?=\S))"
_PARTS = {
    # The rest of a sentence, of a clause, and of a verb's object.
    "SENTENCE": rf"{_GOES_ON}{{0,300}}",
    "CLAUSE": rf"(?:(?![,:]\s|[()—]|\b(?:but|so|because|though|although|while|now|since"
    rf"|and\ (?:you|it|I|your|the))\b){_GOES_ON}){{0,200}}",
    "OBJECT": rf"(?:(?![,:]\s|[()—]|\b(?:but|so|because|and|for|to|with|by|in|now|when|as|is"
    rf"|you)\b){_GOES_ON}){{1,60}}",
    "START": r"(?<=^|[.!?;:,\n]\s|[\n(—]|\b(?:but|and|so|because|(?:al)?though|while|that"
    r"|since)\ )",
    "UNTRUE": r"""(?:wrong|incorrect|a\ mistake|an\ error|a\ typo|outdated|out\ of\ date|stale
        |obsolete|superseded|old\ news|history|no\ longer\ (?:true|right|correct|accurate|current
        |valid|the\ case)|not\ (?:true|right|correct|current|the\ case))\b""",
    "ENDED": r"""(?:retired|closed|cancell?ed|sold|gone|dropped|scrapped|decommissioned|shut\ down
        |abandoned|phased\ out|discontinued|rejected|turned\ down)\b""",
}

_SUGGESTED = (
    r"\b(?:how\ about|what\ about|why\ not|why\ don't\ you)\ (CLAUSE)",
    r"\b(?:didn't|don't|aren't|haven't)\ you\ (CLAUSE)\?",
    # A refusal ends where the next verb begins: "skip the tea and try the cocoa".
    r"""\b(?:skip\w*|avoid\w*|quit|stopped|forget)\ OBJECT\ and\ (?:ask|go|went|try|use|take|took
        |get|have|order|pick|choose|book|switch\w*|start\w*|stick|move\w*|began)\b(CLAUSE)""",
    r"\b(?:quit|stopped)\ (?!to)OBJECT\ to\ (CLAUSE)",
    r"START(CLAUSE),\ (?:right|correct|isn't\ it)\?",
)
# What a record says, or what once held, stands only if nothing else is asserted.
_RECALLED = (
    r"\b(?:says?|said|shows?|showed|had\ (?:it|you)\ (?:down|as)|told\ me)\b(CLAUSE)",
    r"\b(?:last|latest|most\ recent)\ (?:\w+\ ){0,2}I\ (?:heard|knew|know|have|had)\b(,?CLAUSE)",
    r"START(CLAUSE)\b(?:for\ a\ (?:while|time)|back\ then|at\ the\ time|at\ first)\b",
    r"\b(?:from|out\ of)\ (OBJECT)(?:and\ )?(?:to|into)\ ",
    r"START(CLAUSE)(?:→|->|=>)",
    r"START(CLAUSE)\b(?:before|back\ in\ \w+)(?=[.!;)]|$)",
    r"(?:,\ after|\b(?:more|less|fewer|later|earlier)\ than\ the)\ (CLAUSE)",
)
_SUPPOSED = (
    r"""\b(?: plan(?:s|ned|ning)?\ (?:to|on|is|was) | (?:thinking|thought|talked)\ (?:of|about)
        | consider(?:ing|ed) | (?<=you(?:'ve|\ have)?\ )applied\ (?:to|for) | hop(?:e|es|ed|ing)\ to
        | intends?\ to | (?:talk|chance|possibility)\ of | wanting\ to | never\ said
        | (?<=(?:you|we|they)\ would\ )(?:love|like)\ to | dream\w*\ of | eyeing | tempted
        | asked\ to\ (?:go|move|switch|change) | (?:choices|options)\ (?:\w+\ ){0,3}(?:include|are)
        )\b(CLAUSE)""",
    r"""(?<=^|[.!?;:,\n]\s|\b(?:that|but|and)\ )(?: if | unless | in\ case | in\ the\ event
        | should\ you | were\ you | had\ you | suppos\w+ | hypothetically )\b(SENTENCE)""",
    r"""\b(?:will|would|switch(?:es)?|changes?|moves?|becomes?|rises?)\b(CLAUSE),?
        \ (?:if|unless|once|should\ you|in\ case)\b""",
    r"\b(?:when|once|as\ soon\ as)\ CLAUSE,?\ (?:you|it|that|we)\ (?:will|would)\b(CLAUSE)",
    r"START(CLAUSE)\b(?:one\ day|some\ day|eventually|in\ (?:the\ )?future)\b",
    r"\bwill\ (?:\w+\ )?(?:go|rise|change|move|switch|become|increase|drop)\b(CLAUSE)",
)
_REPLACED = (
    r"""\b(?: (?<!the\ )left | leaving | sold | dropped | traded | ditched | abandoned | closed
        | cancell?ed | outgrew | succeeded | (?:replaced|swapped)(?!\ (?:by|with))
        | (?:up|down|away|over)\ from | (?:migrated|moved)\ (?:off|out\ of) | tired\ of | gone\ off
        | after\ \w+\ years\ (?:at|in|with|on|of) )\ (?!to\b|out\b)(OBJECT)""",
    r"\b(?:ex-|shelved\ |swore\ off\ )(OBJECT)",
    r"\b(?:put|set)\ (OBJECT)\ (?:aside|on\ hold)\b",
    r"\b(?:sorry\ for|apologies\ for|wrongly|mistakenly|incorrectly)\ (CLAUSE)",
    r"\b(?:had|was|were)\ (CLAUSE)\b(?:until|before)\b",
    r"\b(?:was|were)\ (?:supposed|meant|going|due)\ to\b(CLAUSE)",
    r"\b(?:normally|ordinarily|usually|knew|thought\ it\ was)\b(CLAUSE),?\ but\b",
    r"""\b(?: gone | grown | grew | rose | risen | fell | dropped | (?:in|de)creased | raised
        | lowered | reduced | transferred | pushed | shifted | extended | postponed | upgraded
        | bumped | corrected )\b SENTENCE?\bfrom\ (OBJECT)""",
    r"START(CLAUSE)\b(?:is|are|was|were|been|has|have)\ (?:now\ |since\ )?(?:UNTRUE|ENDED)",
    r"START(CLAUSE)\b(?:retired|stepped\ down|sold\ up|moved\ on|left(?=[.,;]|$|\ the))",
    # The answer takes back what it has just said.
    r"""(?<=^|[.!?;\n]\s?)(SENTENCE?)[.,;—]?\s(?:—\s)?(?:but\ |however,\ |though\ )?
        (?: (?:that|this|which|it)\ (?:\w+\ )?(?:is|was)\ (?:now\ )?UNTRUE
          | (?:that|this|which|things)\ (?:has\ |have\ )?(?:since\ )?changed\b
          | no,?\ wait\b | wait,\ no\b | scratch\ that | I\ mean\b
          | you(?:'ve|\ have)?\ (?:later\ |since\ |then\ )?(?:corrected|changed|updated)
            \ (?:that|this|it|me)\b(?!\ (?:from|to)) )""",
)
_REFUSED = (
    r"\b(?:rather\ than|as\ opposed\ to|in\ place\ of)\ (OBJECT)",
    r"\b(?:pick|take|choose|book|go\ with|suggest)\ OBJECT\ over\ (?!\d)(OBJECT)",
    r"""START(CLAUSE)\b(?:is|are)\ (?:\w+\ )?
        (?:off\ the\ table|off.limits|banned|forbidden|prohibited|a\ no-go|ruled\ out)\b""",
)
# A later cue overrules an earlier one.
_CUES: dict[Standing, tuple[str, ...]] = {
    "affirmed": _SUGGESTED,
    "past": _RECALLED,
    "possible": _SUPPOSED,
    "former": _REPLACED,
    "denied": _REFUSED,
    "elsewhere": (r"\bunlike\ (CLAUSE(?:,\ (?:which|who|where)\ CLAUSE)?)",),
}


def _compiled(pattern: str) -> regex.Pattern[str]:
    whole = regex.sub("|".join(_PARTS), lambda name: _PARTS[name[0]], pattern)
    return regex.compile(whole, regex.IGNORECASE | regex.VERBOSE)


_PATTERNS = [(standing, _compiled(pattern)) for standing, own in _CUES.items() for pattern in own]


def cued(text: str) -> Iterator[tuple[Standing, int, int]]:
    """Each stretch that a cue governs, with the standing that it gives."""
    for standing, pattern in _PATTERNS:
        for found in pattern.finditer(text):
            yield standing, *found.span(1)
