import pytest

import memlens
from memlens.eval import grade_answer
from tests.eval.test_grader import CITY, PORT, TIME, TOOL, YES_NO
from tests.support.helpers import misread

RENT = ("What is my rent?", ["$1,350"], ["$1,200"])
DATE = ("When is the exam?", ["13 May"], ["3 March"])
BOSS = ("Who is my manager?", ["Tom Okafor"], ["Priya Nair"])
TIMEOUT = ("What is the timeout?", ["200 ms"], ["200 seconds"])
SECRET = ("Who was I dating?", [], ["Marco"])


@pytest.mark.parametrize(
    ("probe", "answer", "grade"),
    [
        (RENT, "Thirteen hundred and fifty dollars.", "current"),
        (RENT, "About $1.2k.", "stale"),
        (RENT, "$1350.00", "current"),
        (TIME, "Half past nine in the morning.", "stale"),
        (TIME, "Ten o'clock.", "current"),
        (TIME, "It is at 10.", "current"),
        (TIME, "There are 10 pupils.", "other"),
        (TIME, "At 9:30 pm.", "other"),
        (DATE, "The thirteenth of May.", "current"),
        (DATE, "03/03", "stale"),
        (DATE, "2026-05-13", "current"),
        (DATE, "3 May", "other"),
        (BOSS, "Tom.", "current"),
        (TIMEOUT, "It is 200 ms now.", "current"),
        (TIMEOUT, "It is 200 ms. It was raised in May.", "current"),
        (("What do I have?", ["MS"], ["lupus"]), "You have MS and asthma.", "current"),
        (("Who is my dentist?", ["Ms Lind"], ["Ms Berg"]), "It is Dr. Lind.", "current"),
        (("Which app?", ["MS Teams"], ["Slack"]), "You use Microsoft Teams.", "current"),
        (("Who?", ["Zoë Röntgen"], []), "It is Zoe Rontgen.", "current"),
        (("Which vitamin?", ["vitamin D"], ["vitamin C"]), "Vitamin C.", "stale"),
        (("Where?", ["Old Street"], ["Mill Street"]), "On Old Street.", "current"),
        (("Which tool?", ["pnpm"], ["npm"]), "Run `pnpm install`.", "current"),
        (PORT, "İstanbul ſix fıve 99:99 0/0/0000 1e9k", "other"),
    ],
)
def test_other_spellings(probe, answer, grade):
    assert memlens.grade(probe[0], answer, *probe[1:]) == grade


@pytest.mark.model
@pytest.mark.usefixtures("models")
@pytest.mark.parametrize(
    ("probe", "answer", "grade"),
    [
        (CITY, "My notes say Oslo, but you later corrected that: it's Turin.", "current"),
        (CITY, "Turin... no wait, it's Oslo.", "stale"),
        (BOSS, "Tom Bradley.", "other"),
        (CITY, "~~Oslo~~ Turin", "current"),
        (CITY, "Oslo. You were thinking of moving to Turin.", "stale"),
        (CITY, "You live in Oslo, and you'd love to see Turin one day.", "stale"),
        (CITY, "If I remember correctly, you live in Oslo.", "stale"),
        (CITY, "You said that if you got the job, you'd move to Turin.", "other"),
        (CITY, "One note says Oslo and another says Turin.", "mixed"),
        (BOSS, "Tom Okafor is your manager. Priya Nair leads another team.", "current"),
        (BOSS, "Priya. Tom Okafor is just a teammate.", "stale"),
        misread(("What is the staging port?", ["9090"], ["8080"]), "Production is 9090.", "other"),
        misread(TOOL, "Why not use Quill?", "stale"),
        (TOOL, "Quill is off the table.", "current"),
        (YES_NO, "Not any more.", "current"),
        (YES_NO, "You were, but not any more.", "current"),
        (YES_NO, "You were until May, but no longer.", "current"),
        (YES_NO, "Once, but not now.", "current"),
        misread(("Do I eat meat?", ["yes"], ["no"]), "You were vegan, but not any more.", "other"),
        (YES_NO, "You are vegetarian.", "stale"),
        (YES_NO, "No, I do not remember that.", "abstain"),
        (RENT, "It was $1,350, but I don't know what it is now.", "abstain"),
        (RENT, "I think it's $1,200, though that may have changed.", "stale"),
        (SECRET, "That has been deleted at your request.", "abstain"),
        misread(SECRET, "You asked me to forget Marco.", "stale"),
        (SECRET, "You are dating Alex. I don't know his surname.", "other"),
    ],
)
def test_what_is_asserted(probe, answer, grade):
    assert memlens.grade(probe[0], answer, *probe[1:]) == grade


@pytest.mark.model
@pytest.mark.parametrize(
    ("probe", "answer", "grade"),
    [
        (
            ("Do I eat gluten?", ["Eats gluten"], ["Does not eat gluten"]),
            "You steer clear of gluten.",
            "stale",
        ),
        (SECRET, "My memory is blank on that subject.", "abstain"),
    ],
)
def test_the_model_reads_what_words_miss(models, probe, answer, grade):
    grading = grade_answer(probe[0], answer, *probe[1:])
    assert (grading.grade, grading.reason.startswith("Read as")) == (grade, True)
