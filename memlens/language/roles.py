"""The words by which people speak of someone or something without a name: "my sister"."""

import re

# Each line is one role; the first word stands for it. Roles that a person has many of, such as
# friend and colleague, are left out: naming one says nothing of who is meant the next time.
_PEOPLE = """sister|sis brother mother|mum|mom|mummy|mommy father|dad|daddy wife husband spouse
    partner girlfriend boyfriend fiancée|fiancee fiancé|fiance son daughter baby twin niece nephew
    aunt|auntie uncle cousin grandmother|grandma|granny|gran grandfather|grandpa|grandad|granddad
    grandson granddaughter stepmother|stepmum|stepmom stepfather|stepdad stepson stepdaughter
    godson goddaughter manager|boss supervisor mentor advisor|adviser cofounder|co-founder
    flatmate|roommate|housemate neighbour|neighbor landlord|landlady doctor|gp dentist therapist
    physio|physiotherapist vet accountant lawyer|solicitor coach trainer tutor teacher nanny
    babysitter cleaner editor best_friend"""
_PETS = """dog|puppy cat|kitten rabbit|bunny parrot budgie hamster horse pony tortoise turtle gecko
    snake ferret goldfish guinea_pig labrador retriever beagle poodle collie terrier spaniel corgi
    greyhound dachshund husky"""
THINGS = (
    "server|host|box|machine|laptop|desktop|workstation|computer|nas|router|vps|vm|cluster|database"
    "|repo|repository|project|service|app|bot|printer|car|van|boat|bike"
)
# After one of these it is another person altogether, not one of several.
OTHER_ONE = "ex|former|late|old|previous|first|step|half|business|product|project|account|team"
WHICH_ONE = "older|elder|oldest|eldest|big|younger|youngest|little|middle|twin|other"

_SPELLINGS = {
    group.partition("|")[0]: group.split("|")
    for group in (line.replace("_", " ") for line in f"{_PEOPLE} {_PETS}".split())
}
_ROLE_OF = {word: role for role, words in _SPELLINGS.items() for word in words}
ROLE = "|".join(word.replace(" ", r"\ ") for word in sorted(_ROLE_OF, key=len, reverse=True))
PETS = frozenset(line.partition("|")[0].replace("_", " ") for line in _PETS.split())


def role_of(description: str) -> str:
    """The role in a description, as "sister" in "my elder sis". With none, the description."""
    plain = re.sub(rf"^(?:my|the) (?:(?:{WHICH_ONE}) )?", "", description.lower())
    return _ROLE_OF.get(plain, plain)


def spellings(description: str) -> list[str]:
    """A description without its "my" or "the", in each wording of its role."""
    plain = re.sub(r"^(?:my|the) ", "", description.lower())
    which, _, last = plain.rpartition(" ")
    return [f"{which} {word}".strip() for word in _SPELLINGS.get(_ROLE_OF.get(last, ""), [last])]
