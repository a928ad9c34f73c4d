"""What a statement's dates mean: when its event happens, and when it stops applying."""

import re
from datetime import datetime

from memlens.language import lexicon
from memlens.language.periods import Lean, Period, may_name_a_time, periods
from memlens.language.sentences import sentences

# A longer text is a document, and has no one date.
LONGEST_DATED = 2_000


def _any(words: str) -> re.Pattern[str]:
    return re.compile(words, re.IGNORECASE | re.VERBOSE)


_IRREGULAR = "|".join(sorted(lexicon.IRREGULAR_PAST))
_PAST = _any(
    rf"""\b(?:{_IRREGULAR}|did|got|made|left|sent|said|told|gave|came|flew|won|lost|paid|spent|saw
        |began|broke|found|held|sold|fell|born|done|ago|[a-z]{{2,}}(?<!e)ed)\b
       | [了过]|[ししっ]た|[했었았였]"""
)
# These look like the past tense, and describe how things stand.
_STATE = _any(
    r"""\b(?:is|are|be|am|['’]m|stays?|remains?)\ (?:\w+\ )?\w+ed\b
       | \b(?:scheduled|planned|booked|expected|postponed|rescheduled|moved|pushed|extended|set)
         \ (?:for|to|until|on|by)\b
       | \b\w+ed\ (?:until|till|through)\b(?<!(?:worked|\ lived|stayed)\ until)"""
)
_WAS = _any(r"\b(?:was|were|had|used\ to|completed|done|cancell?ed|finished)\b|[✅✓✔]")
_PLAN = _any(
    r"""\b(?:will|shall|going\ to|plan(?:s|ned|ning)?|intends?|scheduled|rescheduled|postponed
        |booked|upcoming|due|deadline|expires?|remind(?:er)?|must|needs?\ to|ha(?:s|ve)\ to
        |tomorrow|tonight|next|appointment|interview|exam|flight|flies|leaves|arrives|starts
        |launches|trip|(?:is|are|am|['’]m)\ (?:\w+ing|away|off|out)
        |(?:flying|travell?ing|visiting|moving))\b
       | ['’]ll\b|计划|打算|将于|将在|截止|予定|예정|마감"""
)
_OCCASION = _any(
    r"\b(?:meeting|call|wedding|party|conference|demo|review|launch|talk|race|surgery|concert)\b"
)
_RECURS = _any(
    r"""\b(?:every|each|daily|weekly|monthly|yearly|annual(?:ly)?|always|usually|birthday|bday
        |anniversary|whenever|when|if|(?:mon|tues|wednes|thurs|fri|satur|sun)days)\b
       | 每|毎|生日|誕生日|매[일주달년]|생일"""
)
_ENDS = _any(
    r"""\b(?:until|till|til|through|thru|by|before|no\ later\ than|due(?:\ date)?
        |deadline(?:\ \w+){0,4}|expir(?:es?|y|ation)(?:\ date)?|ends?|closes|runs\ out
        |(?:valid|good)\ (?:to|for))
        (?:\ (?:is|on|by|in|at|the|end\ of)|:)*\ $
       | (?:截止|到期)\w{0,3}[:：]?\ ?$"""
)
_ENDS_AFTER = _any(r"\ ?(?:之?前|为止|截止|到期|まで|까지|deadline\b)")
# A date after one of these opens a state, or says when something was noted.
_OPENS = _any(
    r"""\b(?:since|as\ of|from|after|starting|effective|beginning|updated|added|noted|verified
        |confirmed|checked|created|decided|established|learned|set)(?:\ on|\ in|:)?\ $|[(\[]$"""
)
_NOTED = _any(r"\b(?:as\ of|updated|added|noted|saved|verified|checked)(?:\ on|:)?\ $")


def event_time(text: str, written: datetime | None) -> Period | None:
    """The day on which what a text tells of happened or will happen, if it names just one."""
    if len(text) > LONGEST_DATED or not may_name_a_time(text):
        return None
    days = [
        period
        for sentence in sentences(text)
        for period in periods(sentence, written, _lean(sentence))
        if period.exact
        and not _is_deadline(sentence, period)
        and not _NOTED.search(sentence[: period.start])
        and (
            not _RECURS.search(sentence) or re.search(r"\d{4}", sentence[period.start : period.end])
        )
    ]
    return days[0] if len({period.first for period in days}) == 1 else None


def last_day(text: str, written: datetime | None) -> datetime | None:
    """The day after which a deadline or a dated plan no longer applies. History has none."""
    if len(text) > LONGEST_DATED or not may_name_a_time(text):
        return None
    ends: list[datetime] = []
    for sentence in sentences(text):
        for clause in re.split(r"; | [—–] (?=\D+ )", sentence):
            if _lean(clause) != "past" and not _WAS.search(clause):
                named = list(periods(clause, written, "future"))
                if any(_limits(clause, period, written) for period in named):
                    ends.append(max(period.last for period in named))
    end = max(ends, default=None)
    # What was over when it was written is a record.
    return None if end and written and end.date() < written.date() else end


def _limits(clause: str, period: Period, written: datetime | None) -> bool:
    words, before = clause[period.start : period.end].lower(), clause[: period.start]
    if before.count('"') % 2 or before.count("“") > before.count("”"):
        return False
    if _RECURS.search(clause) and not (re.search(r"\d", words) and _is_deadline(clause, period)):
        return False
    if re.search(r"\b(?:every|each) year|annual|yearly", clause, re.IGNORECASE):
        return False
    if _is_deadline(clause, period) or words.startswith("for the next"):
        return True
    if _OPENS.search(before) or not before or words in ("today", "今天", "今日", "오늘"):
        return False
    is_ahead = bool(written and period.first > written)
    return bool(_PLAN.search(clause) or (is_ahead and _OCCASION.search(clause))) or (
        is_ahead and period.last > period.first and period.exact
    )


def _is_deadline(sentence: str, period: Period) -> bool:
    before = sentence[max(0, period.start - 60) : period.start]
    is_range_end = re.search(r"\bfrom .{3,30} to $", before, re.IGNORECASE)
    return bool(_ENDS.search(before) or is_range_end or _ENDS_AFTER.match(sentence, period.end))


def _lean(sentence: str) -> Lean:
    """Whether a sentence is about the past or a plan, by whichever sign comes first."""
    past = _PAST.search(_STATE.sub(lambda match: " " * len(match[0]), sentence))
    plan = _PLAN.search(sentence) or re.search(r"\b(?:until|till|by)\b", sentence)
    is_verb = plan and re.match(r"will|plan|must|need|is |are |due|deadline", plan[0].lower())
    if past and not (plan and is_verb and plan.start() <= past.start()):
        return "past"
    return "future" if plan else "nearest"
