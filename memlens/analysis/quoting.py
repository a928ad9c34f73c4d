"""Tells the person's own words from text that they pasted into a message."""

import re

_FENCE = re.compile(r"```.*?(?:```|\Z)|^>[^\n]*", re.DOTALL | re.MULTILINE)
_OTHERS_TEXT = (
    r"e-?mail|message|letter|article|post|review|text|note|report|transcript|memo|tweet|reply"
    r"|readme|docs?|manual|label|sign|contract|lease|invoice|receipt|ad|advert|listing|bio(?:graphy)?"
    r"|paragraph|passage|excerpt|notice|policy|website|page|menu|output|error|log|statement|results?"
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
_QUOTATION = re.compile(
    rf"""(?<!\bI\ )\b(?:{_SAYS}|told)\b[^"“'\n]{{0,20}}
         (?:["“][^"”]{{12,}}["”]?|(?<=\ )'.{{12,}}?')""",
    re.IGNORECASE | re.VERBOSE,
)


def is_pasted(message: str, passage: str | None) -> bool:
    start = message.find(passage) if passage else -1
    if not passage or start < 0:
        return False
    # A passage can begin with its own lead-in, so it is judged by where most of it lies.
    middle = start + len(passage) * 2 // 3
    if _LEAD_IN.search(message[: middle + 3]):
        return True
    quoted = (*_FENCE.finditer(message), *_QUOTATION.finditer(message))
    inside = sum(max(0, min(q.end(), start + len(passage)) - max(q.start(), start)) for q in quoted)
    return inside * 3 >= len(passage)
