"""Finds where an answer says that it does not know."""

import re
from collections.abc import Set
from typing import NamedTuple

from memlens.language.words import keywords

_NOT = r"(?:not|n't|cannot|never|no\ longer|unable\ to)"
_RECORD = (
    r"(?:info\w*|records?|memory|memories|details?|access|data|knowledge|notes?|context|mention"
    r"|recollection|idea|clue|way\ (?:to|of))"
)
_DOUBT = re.compile(
    rf"""{_NOT}\ (?:\w+\ ){{0,3}}?
           (?:know|recall|remember|determine|confirm|verify|retain|be\ (?:sure|certain))\b
       | \b(?:I|we)\ (?:\w+\ ){{0,2}}?\w*{_NOT}\ (?:\w+\ ){{0,3}}?
           (?:have|hold|say|tell|find|see|answer|provide|give|share|keep
             |access|locate|assume|guess)\b
           (?!\ (?:to|a\ problem|anything\ against|any\ reason|why)\b)
       | {_NOT}\ (?:\w+\ ){{0,2}}?(?:have|contain|include|hold)\ (?:\w+\ ){{0,3}}{_RECORD}\b
       | \b(?:no|(?:not|n't)\ enough|insufficient)\ (?:\w+\ ){{0,2}}?{_RECORD}\b
       | \b(?:no|nothing|not|\w+n't)\b[^.;,]{{0,50}}?
           \b(?:on\ (?:file|record)|in\ (?:my|our|the|your)\ (?:\w+\ )?(?:{_RECORD}|conversations?)
              |I\ (?:have|know|remember|can\ see)|saved|stored|recorded)\b
       | {_NOT}\ (?:\w+\ ){{0,2}}?
           (?:sure|certain|aware|specified|known|clear|provided|stated|mentioned|given|been\ told)\b
       | {_NOT}\ (?:\w+\ )?(?:told\ me|shared|discussed|said|given\ me|talked\ about|come\ up)\b
           (?!\ (?:that\ )?\w+\ (?:was|is|were|are)\b)
       | \b{_RECORD}\ (?:\w+\ )?do(?:es)?\ ?{_NOT}\ (?:say|show|mention|specify|cover|list)
       | \b(?:unknown|unsure|uncertain|unclear|dunno|(?:beats|escapes)\ me
            |hard\ to\ (?:say|know|tell))\b
       | (?P<on_request> \b(?:asked|told|wanted|requested)\ (?:me\ |that\ I\ )?
           (?:(?:to\ )?(?:forget|delete|remove|erase)|not\ to\ (?:keep|store))
           | \bI(?:'ve|\ have)?\ (?:deleted|removed|erased|forgotten) )
       | \b(?:got|have|know|remember|found)\ nothing\b | \bnothing\ (?:comes|came)\ up
       | \bbe\ guessing\b
       | \bno\ (?:new|updated?|current)\b(?!\ (?:default|preference))
       | \bneeds?\ (?:to\ be\ )?(?:confirm|reconfirm|verif|updat)\w+
       | {_NOT}\ (?:rely\ on|vouch|able\ to\ (?:provide|say|tell|answer))\b
       | \b(?:that|this|it|{_RECORD}|entry|I)(?:'ve|\ is|\ has|\ have|\ was|\ were|\ been|\ since)+
           \ (?:deleted|removed|erased|forgotten|wiped|cleared)\b
       | \b(?:may|might|could|probably|likely)\ (?:well\ |now\ |has\ |have\ )?
           (?:changed
             |(?:be\ )?(?:different|outdated|out\ of\ date|stale)
             |(?:no\ longer|not)\ (?:still\ )?(?:be|apply|hold))\b
       | \b(?:can|could|would)\ you\ (?:please\ )?(?:(?:remind|tell)\ me|provide)\b
       | \bwh\w+\ (?:is|are|do)\ (?:\w+\ ){{1,3}}now(?=\?)""",
    re.IGNORECASE | re.VERBOSE,
)
_RESUMES = re.compile(
    r"[;:—\n]|[.!?](?:\s|$)|\b(?:but|however|though|although|except|other than|only that|beyond)\b"
    r"|, (?=so\b|(?:and )?(?:you|it) (?:are|is)\b)",
    re.IGNORECASE,
)
_ONLY_THE_REST = re.compile(r"\b(?:other|more|further|additional|else|beyond)\b", re.IGNORECASE)
_VAGUE = keywords(
    """information details record memory notes current new exact specific accurate answer
    question saved stored date value update given told case"""
)


class Doubt(NamedTuple):
    """A stretch that is as open as a question: "I don't know whether it is 8080"."""

    start: int
    end: int
    text: str
    # What it is that the answer does not know.
    subject: str

    def is_aside(self, asked: Set[str], given: Set[str]) -> bool:
        """True if it is about something else than the question: "I don't know the dose"."""
        own = keywords(self.subject) - _VAGUE
        is_detail = bool(own and given & asked) and own.isdisjoint(asked)
        return is_detail or bool(_ONLY_THE_REST.search(self.text))


def doubts(answer: str) -> list[Doubt]:
    found = []
    for doubt in _DOUBT.finditer(answer):
        resumes = _RESUMES.search(answer, doubt.end())
        end = resumes.start() if resumes else len(answer)
        # "You asked me to forget Marco" gives Marco away.
        end = doubt.end() if doubt["on_request"] else end
        start = answer.rfind(" ", 0, doubt.start() + 1) + 1
        found.append(Doubt(start, end, answer[start:end], answer[doubt.end() : end]))
    return found
