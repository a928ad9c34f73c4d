"""English phrases that show how firmly, and how widely, something was said."""

import re

from memlens.language.sentences import sentences


def _any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{phrases})\b", re.IGNORECASE)


HEDGE = _any_of(
    r"guess\w*|probably|maybe|perhaps|possibly|likely|might|suspect\w*|presumably|not sure"
    r"|i think|i (?:assume|imagine|expect|gather|bet|reckon)|my (?:bet|hunch)|assuming|seems?"
    r"|could be|must be|sounds like|looks like|suggests?|strike me"
)
ACKNOWLEDGEMENT = _any_of(r"noted|got it|understood|will do|i.ll remember|saved|made a note")
ONE_OFF = _any_of(
    r"just (?:this )?once|this (?:one )?time|for now|for today|(?:just|only) today|today only"
    r"|tonight|for this(?: one)?|one-off|disposable|throwaway|temporar(?:y|ily)|as an experiment"
    r"|(?:^|(?<=[.!,] )|(?<=let.s )|(?<=ll )|(?<=please ))try(?! to\b| not\b| hard)"
)
ONLY_ONCE = _any_of(r"just (?:this )?once|this (?:one )?time only|(?:just|only) (?:for )?today")
LASTING = _any_of(
    r"always|never|from now on|every|in future|going forward|by default|prefer\w*|usually|whenever"
    r"|love|hate|favou?rite|remember"
)
UNSURE = _any_of(r"maybe|perhaps|might|not sure|considering|thinking (?:of|about)|undecided")
SUPPOSED = _any_of(r"^suppose|supposing|what if|imagine|hypothetically|pretend|let.s say")
REPORTS_ASKING = _any_of(r"ask\w*|wonder\w*|whether|interested|curious|question")
_YES_OR_NO = re.compile(
    r"(?:(?:hey|hi|also|so|and|ok|okay|btw|by the way|quick question|wait)\b[ ,:]*)*"
    r"(?:(is|are|was|were|did|does)|do|has|have)\b(?! you\b| not\b)",
    re.IGNORECASE,
)
_FIND_OUT = _any_of(r"(?:check|know|tell me|find out|see|wonder\w*|confirm) (?:whether|if)")
_AGREEMENT = re.compile(
    r"""\W*(?:(?:oh+|ah+|god|ha|haha|lol|um|well|ok|okay)\W+)*
        (?:yes|yep|yeah|yup|correct|exactly|that.?s\ (?:right|it|me|true)|confirmed|agreed|deal
          |please\ do|do\ (?:that|it)|go\ (?:ahead|for\ it|with\ that)|let.?s\ (?:do|go\ with)\ that
          |(?:good|great)\ (?:idea|call|plan)|sounds\ (?:good|right|great)|spot\ on|you.?re\ right
          |perfect|absolutely(?!\ not)|definitely(?!\ not)|indeed|lock\ it\ in|works\ for\ me)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_RESERVATION = _any_of(r"but|however|except|maybe|later|no|not really")
_ANSWER_YES = re.compile(r"\W*(?:sure|ok|okay|right|guilty|i (?:am|do|have|did)\W*$)", re.I)
_REQUEST = re.compile(
    r"\b(?:(?:can|could|would|will) you|did (?:i|you) (?:know|mention|tell))\b", re.I
)


def is_question(passage: str) -> bool:
    """True if the passage only asks. "Can you always use metric?" is a request, not a question."""
    return all(s.endswith(("?", "？")) and not _REQUEST.search(s) for s in sentences(passage))


def asks_whether(passage: str) -> bool:
    """True for a yes-or-no question about a fact, which asserts nothing."""
    if _FIND_OUT.search(passage):
        return len(sentences(passage)) == 1
    opening = _YES_OR_NO.match(passage)
    # People leave out the question mark, but "Is ..." with no full stop can be nothing else.
    unmarked = bool(opening and opening[1]) and not passage.rstrip().endswith((".", "!"))
    return bool(opening) and (is_question(passage) or unmarked)


def agrees(reply: str, was_asked: bool) -> bool:
    """A bare "ok" is agreement only in answer to a question."""
    opens_so = _AGREEMENT.match(reply) or (was_asked and _ANSWER_YES.match(reply))
    return bool(opens_so) and not _RESERVATION.search(reply[:120])
