"""Tells the person's own words from text that they pasted into a message."""

import re
from functools import lru_cache

# In characters. What comes later in a long message says nothing of a passage.
_READ_AFTER = 20_000
_FENCE = re.compile(r"```.*?(?:```|\Z)|^>[^\n]*", re.DOTALL | re.MULTILINE)
_OTHERS_TEXT = (
    r"e-?mail|message|letter|article|post|review|text|note|report|transcript|memo|tweet|reply"
    r"|readme|docs?|manual|label|sign|contract|lease|invoice|receipt|ad|advert|listing|bio(?:graphy)?"
    r"|paragraph|passage|excerpt|notice|policy|website|page|menu|output|error|log|statement|results?"
    r"|clause|leaflet|voicemail|minutes|brief|syllabus|rsvp|card|newsletter|thread"
)
_SAYS = r"says?|said|states?|reads?|goes|wrote|writes|replied|sent|messaged|texted|emailed|posted"
# What follows one of these is someone else's, to the end of the message.
_LEAD_IN = re.compile(
    rf"""^-+\ ?(?:forwarded|original)\ message | ^begin\ forwarded\ message | ^(?:from|fwd?):\ \S
       | ^(?:error|fatal|warning|traceback|exception)\b[^\n]{{0,30}}:
       | (?<!\bI\ )(?<!\bwe\ )\b(?:{_SAYS})(?:\ (?:me|us|back|this|with))*:
       | \b(?:{_OTHERS_TEXT})\ (?:from|by)\ (?!me\b)[^\n:]{{1,40}}:
       | \b(?:{_OTHERS_TEXT})\ (?:(?:on|at|in)\ the\ \w+\ )?(?:says|states|reads)\b
       | \b(?:their|his|her|the\ \w+'s|this|these|the\ following)\ (?:\w+\ )?(?:{_OTHERS_TEXT})s?
         (?:\ [^\n:.?]{{0,30}})?(?::|[.?]\s)
       | \b(?:summari[sz]e|translate|explain|pasted?|pasting|copied)\ (?!my\b)[^\n:]{{0,40}}:""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# A weaker sign: a document or a speaker is named, and then something is set off.
_SET_OFF = re.compile(
    rf"""(?<!\bmy\ )(?<!\bI\ )\b(?:(?:{_OTHERS_TEXT})s?|texted|verbatim|word\ for\ word
          |typing\ out)\b
          [^\n:]{{0,40}}?(?::\s|\n|\ [-–—]\ |\ as\ follows|thoughts\?)
      | (?<!\bI\ )\b(?:texted|has\ this)[,:] | ^\[\d\d?:\d\d\]\ \w+: | ^dear\ \w+""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_CREDITED_AFTER = re.compile(
    r"\n\s*(?:\^|(?:that|this|above).{0,6} (?:is |was )?(?:off|from) (?:the|my|an?) )", re.I
)
_QUOTATION = re.compile(r"""["“](?:[^"”\s]+\s){3,}[^"”]*["”]|(?<=[ :])'(?:\S+\s){3,}\S+?'(?!\w)""")
_OWN_QUOTATION = re.compile(
    r"\b(?:I (?:said|told|wrote)|remember|note|motto|my rule)\b[^\"“]*$", re.I
)


@lru_cache(maxsize=1_024)
def is_pasted(message: str, passage: str | None) -> bool:
    start = message.find(passage) if passage else -1
    if not passage or start < 0:
        return False
    message = message[: start + len(passage) + _READ_AFTER]
    # A passage can begin with its own lead-in, so it is judged by where most of it lies.
    middle = start + len(passage) * 2 // 3
    if _LEAD_IN.search(message[: middle + 3]) or _CREDITED_AFTER.search(message, middle):
        return True
    set_off = _SET_OFF.search(message[: middle + 3])
    if set_off and not _OWN_QUOTATION.search(message[: set_off.end()]):
        return True
    quotations = _QUOTATION.finditer(message[: start + len(passage) + 400])
    quoted = [
        *_FENCE.finditer(message),
        *(
            quotation
            for quotation in quotations
            if not _OWN_QUOTATION.search(
                message[max(0, quotation.start() - 80) : quotation.start()]
            )
        ),
    ]
    inside = sum(max(0, min(q.end(), start + len(passage)) - max(q.start(), start)) for q in quoted)
    return inside * 3 >= len(passage)
