"""English phrases that show how firmly, and how widely, something was said."""

import re

from memlens.language.sentences import sentences


def any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{phrases})\b", re.IGNORECASE)


HEDGE = any_of(
    r"guess\w*|probably|maybe|perhaps|possibly|likely|might|suspect\w*|presumably|not sure"
    r"|i think|i (?:assume|imagine|expect|gather|bet|reckon)|my (?:bet|hunch)|assuming|seems?"
    r"|appears?|could be|must be|sounds like|looks like|suggests?|strike me"
)
GUESS = any_of(r"guess\w*|probably|maybe|perhaps|likely|might|suspect\w*|bet|hunch|assum\w+|think")
ACKNOWLEDGEMENT = any_of(r"noted|got it|understood|will do|i.ll remember|saved|made a note")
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


def is_question(passage: str) -> bool:
    """True if the passage only asks. "Can you always use metric?" is a request, not a question."""
    if passage.strip()[-1:] not in "?？":
        return False
    return all(s.endswith(("?", "？")) and not _REQUEST.search(s) for s in sentences(passage))


def agrees(reply: str, was_asked: bool) -> bool:
    """Whether a reply agrees. A bare "ok" does only in answer to a question."""
    opens_so = _AGREEMENT.match(reply) or (was_asked and _ANSWER_YES.match(reply))
    return bool(opens_so) and not _RESERVATION.search(reply[:120])
