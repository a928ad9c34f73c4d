"""English word classes. Other languages are matched on their words without these."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


AUXILIARIES = _words(
    """am is are was were be been being has have had do does did will would shall should can could
    may might must"""
)
PRONOUNS = _words(
    """i me my mine myself we us our ours you your yours yourself he him his himself she her hers
    herself they them their theirs it its itself"""
)
# With these, a speaker talks of themselves.
FIRST_PERSON = _words("i my we our")
NEGATORS = _words("not no never neither nor without none nothing")
UNIVERSALS = _words("always every all never any ever each everything everywhere whenever anything")
FUNCTION_WORDS = (
    AUXILIARIES
    | PRONOUNS
    | NEGATORS
    | UNIVERSALS
    | _words(
        """a an the this that these those there here and or but so if then than as at by for from
        in into of on onto to with within about over under up out off per via when where which who
        whom whose what why how while also too very really just only still now currently please
        quite some such both either one ones yet again anymore longer instead rather because since
        though although however user yes ok okay well actually having doing get gets got keep keeps
        kept let said says say told mentioned stated noted anyway going"""
    )
)

# Wordings of "is for it". They differ from copy to copy, so they are not part of the topic.
ATTITUDES = _words(
    """prefer prefers preferred preferring preference preferences like likes liked love loves
    loved enjoy enjoys enjoyed want wants wanted favourite favorite favours favors default defaults
    usual usually standard fan use uses used using choose chooses chose chosen choice recommend"""
)
REJECTIONS = _words(
    """avoid avoids avoiding dislike dislikes disliked hate hates hated stop stopped quit exclude
    excluding skip against except refuse refuses"""
)
# Wordings of one relation, which widen a shortlist.
FRAMES = (
    _words("lives based resides resident located location home city town address moved"),
    _words("works employed employer employee job company workplace"),
    _words("drives car vehicle"),
)

# A statement about one of these is not about the person.
OTHER_PEOPLE = _words(
    """sister brother mother father mum mom dad parent wife husband partner spouse girlfriend
    boyfriend son daughter child kid friend colleague coworker boss manager neighbour neighbor aunt
    uncle cousin niece nephew grandmother grandfather grandma grandpa roommate assistant"""
)
# Statements that pick different members of one group are about different things.
CONTRASTS = (
    _words("staging production prod development dev sandbox"),
    _words("work personal home"),
    _words("weekday weekend"),
    _words("morning afternoon evening night"),
    _words("summer winter spring autumn"),
    _words("frontend backend"),
    _words("primary secondary replica"),
)

MONTHS = tuple(
    "january february march april may june july august september october november december".split()  # noqa: SIM905
)
WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
WEEKDAYS = frozenset(WEEK)
NUMBER_WORDS = {
    word: str(number)
    for number, word in enumerate(
        """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen twenty""".split(),  # noqa: SIM905
        start=2,
    )
} | {"thirty": "30", "forty": "40", "fifty": "50", "sixty": "60", "ninety": "90"}
IRREGULAR_PAST = _words(
    """was were had went chose ran wrote built bought taught took drove met grew spent came saw won
    flew began"""
)
IRREGULAR = {
    "chose": "choose",
    "chosen": "choose",
    "ran": "run",
    "wrote": "write",
    "written": "write",
    "built": "build",
    "bought": "buy",
    "taught": "teach",
    "took": "take",
    "children": "child",
    "kid": "child",
    "kids": "child",
    "drove": "drive",
    "allergic": "allergy",
    "favorite": "favourite",
    "color": "colour",
    "postgresql": "postgres",
}
# A line that ends in one of these is not finished.
JOINING_WORDS = _words("a an the and or but of to with for from by at as that is are my their")
# Verbs with which a memory opens when it leaves out its subject, the person.
PERSONAL_VERBS = _words(
    """is isn't has hasn't does doesn't was likes loves enjoys prefers wants needs hates dislikes
    avoids favours favors values appreciates expects finds feels thinks believes knows speaks lives
    resides works studies teaches owns keeps drives rides cycles walks runs swims plays reads writes
    watches listens eats drinks cooks uses takes goes wakes sleeps gets makes manages leads attends
    volunteers travels commutes pays spends saves rents wears follows practises practices trains
    plans hopes tends refuses cannot can't moved switched stopped quit started joined left"""
)
