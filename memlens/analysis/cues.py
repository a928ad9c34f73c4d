"""English phrases that show how firmly, and how widely, something was said."""

import re

from memlens.language.scope import any_of
from memlens.language.sentences import sentences

HEDGE = any_of(
    r"guess\w*|probably|maybe|perhaps|possibly|likely|might|suspect\w*|presumably|not sure"
    r"|i think|i (?:assume|imagine|expect|gather|bet|reckon)|my (?:bet|hunch)|assuming|seems?"
    r"|appears?|could be|must be|sounds like|looks like|suggests?|strike me"
)
GUESS = any_of(r"guess\w*|probably|maybe|perhaps|likely|might|suspect\w*|bet|hunch|assum\w+|think")
ACKNOWLEDGEMENT = any_of(r"noted|got it|understood|will do|i.ll remember|saved|made a note")
_YES_OR_NO = re.compile(
    r"(?:(?:hey|hi|also|so|and|ok|okay|btw|by the way|quick question|wait|remind me)\b[ ,:]*)*"
    r"(?:(is|are|was|were|did|does|could|would|should)|do|has|have|am|will|can)\b(?! you\b| not\b)",
    re.IGNORECASE,
)
_FIND_OUT = any_of(r"(?:check|know|tell me|find out|see|wonder\w*|confirm|any idea) (?:whether|if)")
_AGREEMENT = re.compile(
    r"""\W*(?:(?:oh+|ah+|god|ooh|ha|haha|lol|um|well|ok|okay)\W+)*
        (?:yes|yep|yeah|yup|correct|exactly|that.?s\ (?:right|it|me|true)|confirmed|agreed|deal
          |please\ do|do\ (?:that|it)|go\ (?:ahead|for\ it|with\ that)
          |let.?s\ (?:do|go\ with)\ that|(?:good|great)\ (?:idea|call|plan)
          |sounds\ (?:good|right|great)
          |spot\ on|you.?re\ right
          |perfect|absolutely(?!\ not)|definitely(?!\ not)|indeed
          |lock\ it\ in|works\ for\ me
          |sold|by\ all\ means|why\ not|love\ (?:it|that)|(?:that|it).?(?:d|\ would)\ be\ \w+|guilty
          |you(?:.?ve)?\ got\ (?:me|it)|nailed\ it|bingo|very\ true|true
          |make\ it\ so|go\ on\ then)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_RESERVATION = any_of(r"but|however|except|maybe|later|no|not really")
_ANSWER_YES = re.compile(r"\W*(?:sure|ok|okay|right|guilty|i (?:am|do|have|did)\W*$)", re.I)
_REQUEST = re.compile(
    r"\b(?:(?:can|could|would|will) (?:you|u)|you could|did (?:i|you) (?:know|mention|tell))\b",
    re.I,
)
_COMMAND = re.compile(
    r"""(?:^|,\ |\ so\ |;\ )(?:(?:please|kindly|just|now|ok|okay|and|also),?\ )*
        (?:add|answer|book|can\ i\ (?:get|have)|change|convert|copy|cut|do\ it|don.t|draft
          |drop|explain
          |export|find|format|get|give|go|help|hold|keep|leave|let.s|list|look|make|move|order|pick|plan
          |play|put|recommend|remove|reply|reserve|rewrite|run|schedule|send|set|show|skip|sort|spare
          |stick|suggest|summari[sz]e|swap|switch|target|tell|translate|turn|use|write)\b""",
    re.IGNORECASE | re.VERBOSE,
)


def is_question(passage: str) -> bool:
    """True if the passage only asks. "Can you always use metric?" is a request, not a question."""
    if passage.strip()[-1:] not in "?？":
        return False
    return all(s.endswith(("?", "？")) and not _REQUEST.search(s) for s in sentences(passage))


def asks_to_find_out(sentence: str) -> bool:
    return bool(_FIND_OUT.search(sentence))


def asks_whether(passage: str) -> bool:
    """True for a yes-or-no question about a fact, which asserts nothing."""
    opening = _YES_OR_NO.match(passage)
    # People leave out the question mark, but "Is ..." with no full stop can be nothing else.
    unmarked = bool(opening and opening[1]) and not passage.rstrip().endswith((".", "!"))
    return bool(opening) and (is_question(passage) or unmarked)


def agrees(reply: str, was_asked: bool) -> bool:
    """A bare "ok" is agreement only in answer to a question."""
    opens_so = _AGREEMENT.match(reply) or (was_asked and _ANSWER_YES.match(reply))
    return bool(opens_so) and not _RESERVATION.search(reply[:120])


def is_request(sentence: str) -> bool:
    """True if it tells or asks the assistant to do something."""
    return bool(_REQUEST.search(sentence) or _COMMAND.search(sentence))
