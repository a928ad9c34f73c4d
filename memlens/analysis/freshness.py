"""Whether only a live system can say that a claim still holds."""

import re

from memlens.analysis.corpus import Corpus
from memlens.records import Claim

# A longer sentence that mentions a port or a version is an account of some work.
LONGEST_FACT = 240
_STATE = "open|closed|merged|blocked|pending|resolved|in progress|in review|reopened|assigned"
_SYSTEM = "server|service|daemon|container|gateway|cron(?: job)?|job|database|site|api|pipeline|vm"
_LIVE = {
    reason: re.compile(pattern, re.IGNORECASE)
    for reason, pattern in {
        "ticket": rf"(?:\b(?:ticket|issue|bug|pr|pull request|incident) #?\d+|#\d{{2,}}"
        rf"|(?-i:\b[A-Z]{{2,8}}-\d+))\b[^.;]{{0,50}}\b(?:{_STATE}|waiting|fixed)\b"
        rf"|\b(?:{_STATE}) (?:ticket|issue|bug|pr)s?:? #?\d",
        "port": r"\bports?\b[^.;\d]{0,25}\d{2,5}\b|\blisten(?:s|ing) on :?\d{2,5}\b"
        r"|(?:localhost|\d\.\d{1,3}):\d{2,5}\b|(?:端口|ポート|포트)\D{0,6}\d{2,5}",
        "address": r"(?<![\d.])(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)"
        rf"|\b(?:{_SYSTEM}|endpoint|host(?:name|ed)?|dashboard|url|webhook|staging|deployed)\b"
        r"[^.;]{0,30}(?:https?://|\b[\w-]+\.(?:[\w-]+\.)*(?:com|net|org|io|dev|local|internal|lan)\b)",
        "version": r"(?:\bversion|版本|バージョン|버전)\D{0,12}\d"
        r"|(?:\b(?:is|are|at|on|runs|running|uses|installed|current\w*|pinned)\b|当前|运行|使用)"
        r"[^.;]{0,30}(?:\bv\d+\.\d|(?<![\d.])\d{1,3}\.\d+\.\d{1,3}\b)"
        r"|^[\w -]{2,25}:? v?\d{1,3}\.\d+\.\d{1,3}(?:$|[.,]| \()"
        r"|\b(?:python|node(?:\.?js)?|java|ruby|php|go|rust|postgres(?:ql)?|mysql|redis|ubuntu|debian"
        r"|macos|ios|android|react|django|rails|kubernetes) "
        r"\d+(?:\.\d+)?\b(?! (?:year|month|day|time))"
        r"|\b(?:runs|running|uses|on|pinned to) (?-i:[A-Z])[\w.+-]+ \d+\.\d+\b",
        "price": r"\b(?:costs?|price[ds]?|pricing|fees?|charges|rent|balance|subscription"
        r"|trad(?:es|ing) at)\b"
        r"[^.;]{0,40}(?:[$€£¥₹] ?\d|\d ?(?:usd|eur|gbp|dollars|euros|pounds)\b)"
        r"|[$€£¥₹] ?[\d,.]+ ?(?:/|per |an? )(?:mo|year|yr|seat|user|kg|night)"
        r"|(?:价格|価格|가격)\D{0,6}\d",
        "service": rf"\b(?:{_SYSTEM})\b[^.;]{{0,30}}\b(?:is|are) (?:currently |now |still |not )?"
        r"(?:running|down|up|offline|online|live|stopped|paused|disabled|enabled|failing|broken)\b"
        rf"|\b(?:{_SYSTEM}) runs (?:on|in|at|as|under)\b|\bpid:? \d+",
    }.items()
}
# What each needs, in lower case, which is much quicker to look for.
_CUES = {
    "ticket": r"[#-]\d|(?:ticket|issue|bug|pr|request|incident)s?:? \d",
    "port": r"port|listen|:\d\d|端口|ポート|포트",
    "address": r"\.(?:\d|com|net|org|io|dev|local|internal|lan)|://",
    "version": r"\d",
    "price": r"[$€£¥₹]|usd|eur|gbp|dollars|pounds|价格|価格|가격",
    "service": r" (?:is|are|runs) |pid",
}
_TESTS = {name: (re.compile(_CUES[name]), live) for name, live in _LIVE.items()}
# The person is the authority on these, whatever numbers they hold.
_LASTING = re.compile(
    r"\b(?:prefer\w*|likes?|loves?|dislikes?|hates?|favou?rite|wants?|always|never|budget|target|goal)\b"
    r"|^(?:use|avoid|do not|don't)\b|喜欢|偏好|好き|선호",
    re.IGNORECASE,
)


def recheck(corpus: Corpus, claim: Claim) -> str | None:
    """The kind of live fact that a claim states, if any. A record of what happened has none."""
    if claim.status != "current" or corpus.is_event(claim):
        return None
    for part in corpus.statements[claim.id].parts:
        reason = _live_fact(part.text) if len(part.text) <= LONGEST_FACT else None
        if reason and not _LASTING.search(part.text) and not _is_history(part.text):
            return reason
    return None


def _live_fact(text: str) -> str | None:
    lower = text.lower()
    for name, (cue, live) in _TESTS.items():
        if cue.search(lower) and live.search(text):
            return name
    return None


def _is_history(text: str) -> bool:
    return bool(re.search(r"\b(?:was|were|used to|paid|bought|spent|previously)\b", text, re.I))
