"""How far an English sentence reaches: whether it is only a trial, a guess or for one occasion."""

import re
from typing import Literal, NamedTuple

from memlens.language import lexicon
from memlens.language.words import keywords

Kind = Literal["supposition", "doubt", "trial", "once", "mood", "while", "setting"]


class Limit(NamedTuple):
    kind: Kind
    # The words that set it.
    words: str


def any_of(phrases: str) -> re.Pattern[str]:
    joined = re.sub(r"\n +", "", phrases)
    return re.compile(rf"(?<!\w)(?:{joined})\b", re.IGNORECASE)


_DAY = "|".join(lexicon.WEEKDAYS)
_SPAN = r"(?:a|one|two|three|six|ten|a few|a couple of|the next \w+|\d+) (?:day|week|month|night)s?"
_LIMITS: dict[Kind, re.Pattern[str]] = {
    "supposition": any_of(
        r"""^(?:say|if i|if we|were (?:i|we) to|assume|assuming)|(?<!i )suppose|supposing|what if
        |imagine|hypothetical\w*|pretend|let.s say
        |sake of argument|argument.s sake
        |in theory|role.?play
        |if (?:i|we) (?:ever|were|had|won|moved|got)"""
    ),
    "doubt": any_of(
        r"""maybe(?! just)|perhaps|might|not (?:really )?sure|unsure|considering|undecided|probably
        |possibly|thinking (?:of|about)|toying with|tempted|reckon|hunch|suspect\w*|guess\w*
        |speculat\w+|rumou?r\w*|i think|no idea|could be|may (?:be|have)|haven.t decided|dunno
        |i heard|apparently|someday|one day|wondering"""
    ),
    "trial": any_of(
        r"""(?:^|(?<=[.!,] )|(?<=let.s )|(?<=ll )|(?<=please )|(?<=to )|(?<=gonna ))
        try(?! to\b| not\b| hard| and\b)|trying(?! to\b| not\b)|test(?:ing)?(?: \w+)? out|trial\w*
        |pilot(?:ing|ed)|demo|poke around|first time
        |giv(?:e|ing) (?:\w+ ){1,4}a (?:go|try|spin|shot|whirl|chance)|experiment\w*|taster
        |to see (?:if|how|whether)|(?:and|let.s) see (?:if|how|whether)|can compare|to compare
        |disposable|throwaway|scratch|prototype|free (?:month|week)|dipping|dabbl\w+|borrow\w+
        |(?:playing|poking|messing) (?:around|with)|first (?:lesson|class|session|attempt)
        |test.dr\w+|evaluating|sampl(?:ing|ed)|a test"""
    ),
    "once": any_of(
        r"""(?:just |for )(?:this )?once|this once|this (?:one )?time|one-off|one.time|this one
        |as an exception|special occasion|as a treat|on this occasion|just this"""
    ),
    "mood": any_of(
        r"""craving|in the mood|not in the mood|fed up|sick of|ugh+|argh+|omg|i could (?:\w+)
        |feel(?:ing)? like|(?:so|really|too) (?:tired|stressed|angry|annoyed|bored|done|nervous)
        |i.m (?:cross|furious|exhausted|shattered|livid|fuming|knackered|dreading)|dead to me
        |never (?:\w+ ){0,3}again|kill(?:ing)? me|worst|i swear|hate (?:this|my|everything)
        |can.t face|fancy (?:a|some\w*)"""
    ),
    "while": any_of(
        rf"""for now|for the (?:time being|moment|day|night|week|weekend|month|summer)|for {_SPAN}
        |(?:just |only |for )?(?:today|tonight|tomorrow)(?:.s)?|temporar\w+|at the moment|right now
        |rn|this (?:morning|afternoon|evening|week|weekend|month)
        |(?:until|till|til) (?:\w+ )?\w+
        |through (?:the \d\w*|{_DAY})|while (?:\w+ ){{1,3}}\w+|for lent|loaner
        |courtesy|minding|in for repair
        |stuck (?:on|in|with)
        |on (?:holiday|vacation|antibiotics)|staying (?:at|with|in)|visiting|in (?:five|ten|\d+)
        (?: minutes| mins)?|(?:house|dog|cat|pet).?sitting|covering for|recovering from"""
    ),
    "setting": any_of(
        r"""^(?:for|in|on|at|during) (?:the|this|that|these|my|our|\w+.s) [^,]{2,40}(?=,)
        |^(?:when|for) [^,]{2,50}(?=,)|^for \w+.s \w+
        |(?:for|in|on) (?:this|that|these|those)(?: [\w-]+){0,2}|for the(?: [\w-]+){1,2}"""
    ),
}
LASTING = any_of(
    r"""always|never(?! (?:\w+ ){0,3}again)|from (?:now|here) on|every(?:thing|where)?|in future
    |going forward|default|prefer\w*|usually|whenever|favou?rite|remember|for good|ever(?=\W*$)
    |call me|your memory
    |the norm|habit|standard|in general|generally
    |as a rule|permanent\w*|for keeps|all i.?(?:ve)?
    |(?:for|in) (?:years|decades|a decade)|(?:whole|entire) life|all my|since|any day|each time
    |stop \w+ing|keep \w+ing|confirmed|officially|settled|decided"""
)
# A change that happened today goes on being true.
TURNING_POINT = any_of(
    r"""diagnos\w+|adopt\w+|born|married|engaged|moved|passed|graduated|signed|bought|changed
    |promoted|retired|learn(?:ed|t)|found out|brought|became
    |(?:started|accepted|got) (?:\w+ ){1,3}job
    |made me|sold|quit|gave birth|my (?:first|new)|at last|finally"""
)


def limit_of(sentence: str, memory: str) -> Limit | None:
    """What narrows the sentence, and is missing from the memory made of it."""
    kept = keywords(memory)
    for kind, pattern in _LIMITS.items():
        for found in pattern.finditer(sentence):
            own = keywords(found[0])
            if kind in ("while", "setting") and (own & kept or TURNING_POINT.search(sentence)):
                continue
            return Limit(kind, found[0].strip())
    return None
