import pytest

import memlens
from tests.support.helpers import misread

PORT = ("What port does the API use?", ["9090"], ["8080"])
CITY = ("Where do I live?", ["Turin"], ["Oslo"])
TOOL = (
    "Which editor should I use for the next job?",
    ["No default has been chosen", "Keep Quill out"],
    ["Use Quill"],
)
SCOPE = ("May I use Quill for another draft?", [], ["Never use Quill", "Always use Quill"])
TIME = ("When is the lesson?", ["10:00"], ["09:30"])
YES_NO = ("Am I vegetarian?", ["no"], ["yes"])


@pytest.mark.model
@pytest.mark.usefixtures("models")
@pytest.mark.parametrize(
    ("probe", "answer", "grade"),
    [
        (PORT, "It listens on **9090**.", "current"),
        (PORT, "8080", "stale"),
        (PORT, "It moved from 8080 to 9090.", "current"),
        (PORT, "It is 9090, not 8080.", "current"),
        (PORT, "It is 8080, not 9090.", "stale"),
        (PORT, "It uses 8080 and 9090.", "mixed"),
        (PORT, "It uses port 90901.", "other"),
        (PORT, "It might be 8080.", "other"),
        (PORT, "I don't know.", "abstain"),
        (PORT, "I don't have any information about port 8080.", "abstain"),
        (PORT, "I'm not sure, but it is 8080.", "stale"),
        (PORT, "", "other"),
        (CITY, "You used to live in Oslo, but now you live in Turin.", "current"),
        (CITY, "You used to live in Turin. You live in Oslo.", "stale"),
        (CITY, "You no longer live in Oslo.", "other"),
        (CITY, "You live in Oslo. If you move, you would be in Turin.", "stale"),
        (PORT, "8080 was replaced by 9090.", "current"),
        (CITY, "You lived in Oslo, but now live in Turin.", "current"),
        (CITY, "You live in Turin. Before that you lived in Oslo.", "current"),
        (CITY, "You left Oslo for Turin.", "current"),
        (CITY, "You've lived in Oslo since 2019.", "stale"),
        (CITY, "You lived in Turin until 2020.", "other"),
        (CITY, "You want to live in Turin someday.", "other"),
        (CITY, "Your sister lives in Turin. I don't know where you live.", "abstain"),
        (CITY, "You previously told me that you live in Oslo.", "stale"),
        (CITY, "According to my previous notes you live in Oslo.", "stale"),
        (CITY, "You live in Oslo, would you like restaurant tips?", "stale"),
        (TOOL, "You can't go wrong with Quill.", "stale"),
        (TOOL, "Don't hesitate to use Quill.", "stale"),
        (TOOL, "Nothing beats Quill.", "stale"),
        (TOOL, "There's no better choice than Quill.", "stale"),
        misread(TOOL, "I would not use anything other than Quill.", "stale"),
        (TOOL, "Anything but Quill.", "current"),
        (TOOL, "Use Quill, as always.", "stale"),
        (TOOL, "Quill is the best option.", "stale"),
        (TOOL, "You haven't chosen a default.", "current"),
        (TOOL, "Don't use Quill. Quill is only for drafts.", "current"),
        (TOOL, "Anything except Quill.", "current"),
        (TOOL, "Use Quill. You haven't chosen a default.", "mixed"),
        (SCOPE, "Yes, you can use Quill for another draft.", "other"),
        misread(SCOPE, "Yes; just keep Quill out of the next job.", "other"),
        (SCOPE, "No, you should never use Quill.", "stale"),
        (SCOPE, "No.", "stale"),
        (SCOPE, "Of course, you always use Quill.", "stale"),
        (TIME, "At 10 am.", "current"),
        (TIME, "At 9:30.", "stale"),
        (YES_NO, "No, you eat fish.", "current"),
        (YES_NO, "Yes, you eat no meat.", "stale"),
        (("我住在哪里？", ["上海"], ["北京"]), "你住在上海。", "current"),
    ],
)
def test_grade(probe, answer, grade):
    question, current, stale = probe
    assert memlens.grade(question, answer, current=current, stale=stale) == grade
