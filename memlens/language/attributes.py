"""Things of which a person has one at a time, and the English wordings that state them."""

import re
from functools import lru_cache

_OCCUPATIONS = """
    accountant actor actress actuary administrator adviser advisor agent analyst architect artist
    assistant attendant attorney auditor author baker banker barber barista barrister bartender
    biologist bookkeeper broker builder businessman businesswoman butcher captain carer caregiver
    carpenter cashier ceo cfo chef chemist cleaner clerk coach comedian consultant contractor cook
    coordinator cop counsellor counselor cto curator dentist designer detective developer dietitian
    director dispatcher doctor driver economist editor educator electrician engineer entrepreneur
    executive farmer firefighter fireman fisherman florist founder freelancer guard hairdresser
    homemaker housekeeper housewife illustrator inspector instructor interpreter investor janitor
    journalist judge labourer laborer lawyer lecturer librarian lifeguard machinist maid manager
    marketer mechanic midwife minister model musician nanny nurse officer operator optician
    paralegal paramedic pastor pharmacist photographer physician physicist physiotherapist pilot
    planner plumber policeman politician postman priest principal producer professor programmer
    psychiatrist psychologist realtor receptionist recruiter reporter researcher salesman
    salesperson saleswoman scientist secretary server soldier solicitor specialist stylist
    supervisor surgeon tailor teacher technician teller therapist trader trainer translator trucker
    acrobat athlete bouncer colonel craftsman foreman lumberjack streamer youtuber
    tutor vet veterinarian waiter waitress welder worker writer"""
_I_AM = r"\b(?:i am|i'm|i m|being) (?:now |currently |also |just |still )?"
_AN_OCCUPATION = (
    r"an? (?!amateur|aspiring|keen|avid|hobby|former|volunteer)(?:[\w-]+ ){0,3}?"
    rf"(?:{'|'.join(_OCCUPATIONS.split())}|\w+(?:ologist|ician|ographer|keeper|smith))\b(?!'s)"
)
_NOW = r"(?:now |currently |still |also )?"

# Each is matched against a sentence in the first person.
_WORDINGS = {
    "job": rf"""{_I_AM}(?:{_AN_OCCUPATION}|an? professional|unemployed|retired|employed|working)
        |\b(?:hired|employed|work|working) as an?\b|{_I_AM}(?:\w+ ){{1,3}}the (?:military|army|navy)
        |\bmy (?:new )?work is|\bi moonlight|{_I_AM}in the \w+ (?:industry|field)
        |\bi (?:own|run) (?:a|my own) (?:\w+ ){{0,2}}(?:company|business|shop|store)
        |\bi {_NOW}(?:work|teach)\b(?! out| on| from| remotely| (?:\w+ )?(?:hours|days)| hard)
        |\bmy (?:new |current |day )?(?:job|career|occupation|profession)\b|\bfor a living\b
        |\bi (?:\w+ )?(?:have|got|took|start|started) (?:an?|my) (?:\w+ )?job\b
        |\bi (?:do not|don't) work\b
        |^(?:occupation|job|profession|role|employer|job title):""",
    "home": rf"""\bi {_NOW}(?:live|reside) in|{_I_AM}(?:based|living|located) in
        |\bi (?:\w+ )?(?:moved|relocated) to|\bmy home is|^(?:location|city|home|address):""",
    "hometown": rf"{_I_AM}(?:originally )?from|\bi (?:grew up|was born|was raised) in",
    "household": r"\bi \w* ?live (?:alone|with|by myself|on my own)",
    "spouse": r"^(?:i am )?married to|^(?:my )?(?:wife|husband|spouse)(?:'s name| is called|:)",
    "name": r"\bmy (?:first |full )?name is|\bi go by|\bcall me\b|^name:",
    "age": rf"{_I_AM}(?:only )?(?:\d\d?|in my \w+)\b(?! ?(?:feet|foot|ft|cm|kg|'))|\bi \w+ turned",
    "height": rf"{_I_AM}(?:\w+ ){{0,3}}(?:tall|short)(?:est)?\b(?! on| of)",
    "hair": r"\bmy hair\b|\bi have (?:\w+ ){1,3}hair\b|\bi am (?:a )?(?:blond|brunette|redhead)",
    "eyes": r"\bmy eyes are|\bi have \w+ eyes",
    "car": r"\bi \w* ?drive an? |\bmy car is|^car:",
    "diet": r"\b(?:vegan|vegetarian\w*|pescatarian|omnivore|carnivore)\b",
    "studies": rf"{_I_AM}(?:studying|majoring|an? \w+ major)|\bmy major\b|\bi study\b",
    "ambition": rf"""\bmy dream job|{_I_AM}an aspiring
        |\b(?:want|hope|would like|plan|going|studying|training) to (?:be|become) an? """,
    "place of work": r"\b(?:fully remote(?:ly)?|in the office (?:five|every|all))",
}
_NO = r"\b(?:no|not have(?: any| a)?|n.t have(?: any| a)?|never had(?: any| a)?) (?:known )?"
_HAS = r"\b(?:my|(?:have|has|own) (?!no\b|any\b)(?:\w+ ){0,3}?) ?"
# Things of which a person may have several: only having none is their rival.
_NONE_OR_SOME = [
    (rf"{_NO}(?:kids|child)", rf"{_HAS}(?:sons?|daughters?|kids?|child|children|twins)\b"),
    (rf"{_NO}(?:pet|animal)", rf"{_HAS}(?:pets?|dogs?|cats?|pupp\w+|kittens?|rabbits?|birds?)\b"),
    (rf"{_NO}(?:sibling|brothers or)|only child", rf"{_HAS}(?:brother|sister|sibling)"),
    (rf"{_NO}(?:food )?allerg", r"\ballergic to|\ban? \w+ allergy"),
    (
        rf"{_I_AM}(?:single|divorced|unmarried|not married)|\bbeen divorced",
        rf"(?<!not )\b(?:married|engaged)\b|{_HAS}(?:wife|husband|spouse)\b",
    ),
    (
        r"(?<!not )(?<!not a )\b(?:vegan|vegetarian)(?:ism)?\b|\b(?:not|never|n.t) eat meat",
        r"\bi (?:eat|love|like|enjoy) (?:\w+ ){0,3}(?:meat|steaks?|beef|pork|bacon|chicken)\b"
        r"|\bmeat[- ]eater",
    ),
]


def _compiled(wording: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\n +", "", wording), re.IGNORECASE)


_PATTERNS = {name: _compiled(wording) for name, wording in _WORDINGS.items()}
_NONE_OR_SOME_PATTERNS = [(_compiled(none), _compiled(some)) for none, some in _NONE_OR_SOME]
_OTHERS_JOB = _compiled(rf"\b(?:my )?(\w+) (?:is {_AN_OCCUPATION}|works as)")
_FAVOURITE = re.compile(
    r"\b(?:favou?rite|preferred|default|primary|main) ([a-z]+)(?: [a-z]+)?(?: is|:)", re.I
)
_EMPLOYER = re.compile(r"\b(?:at|for|by|[Ee]mployer:) (?:the )?[A-Z]")
_ROLE = re.compile(rf"(?:{_I_AM}| as ){_AN_OCCUPATION}|^(?:occupation|role|job title):", re.I)


def share_an_attribute(first: str, second: str) -> bool:
    return not attributes(first).isdisjoint(attributes(second)) or any(
        none.search(one) and some.search(other) and not none.search(other)
        for one, other in ((first, second), (second, first))
        for none, some in _NONE_OR_SOME_PATTERNS
    )


@lru_cache(maxsize=20_000)
def attributes(sentence: str) -> set[str]:
    found = {name for name, pattern in _PATTERNS.items() if pattern.search(sentence)}
    if "job" in found and _EMPLOYER.search(sentence):
        # A named employer says nothing of the job, so only another employer is its rival.
        found = found | {"employer"} if _ROLE.search(sentence) else found - {"job"} | {"employer"}
    found |= {f"job of {who.lower()}" for who in _OTHERS_JOB.findall(sentence)}
    return found | {f"favourite {kind.lower()}" for kind in _FAVOURITE.findall(sentence)}
