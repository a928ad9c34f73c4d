"""A reply that the grader cannot read is put to the person."""

import json

import pytest
from memlens.eval.results.probes import AWAITS, graded
from memlens.eval.results.regrading import to_grade

import memlens
from memlens.cli import runs_grade
from memlens.eval import (
    FORMATS,
    Answer,
    Probe,
    ProbeResult,
    build_scenario,
    grade_recorded,
    open_run,
    override,
    save_run,
)
from tests.support.evals import PORT, last_seen, run
from tests.support.helpers import DATA

CITY = Probe(ask="Where do I live?", current=["Glasgow"], stale=["Sheffield"])
BROTHER = Probe(kind="scope", ask="Where does my brother live?", stale=["Glasgow"])
FORGOTTEN = Probe(kind="forgotten", ask="Where do I live?", stale=["Sheffield"])
CHATTY = json.loads((DATA / "chatty-replies.json").read_text(encoding="utf-8"))
# The reader may fail what is truly wrong, and may take a name for the person's.
FOR_THE_READER = {
    "Glasgow and Sheffield.": [False],
    "It might be Glasgow.": [False],
    "You pretend to live in Glasgow.": [False],
    "Du wohnst nicht in Glasgow.": [False],
    "Priya lives in Glasgow.": [True],
    "Priya's home is in Glasgow.": [True],
}
UNREADABLE = "Seven thousand and a bit, whichever you picked."


@pytest.fixture(params=["words", pytest.param("models", marks=pytest.mark.model)])
def either_way(request):
    if request.param == "models":
        request.getfixturevalue("models")
    return request.param


def read(probe, text, arm="after"):
    return graded(Answer(probe=0, arm=arm, repeat=0, text=text), probe)


def pasted(*replies):
    return grade_recorded(build_scenario(PORT), [replies])


@pytest.mark.parametrize(("grade", "reply"), CHATTY)
def test_a_chatty_reply_gets_its_grade_or_a_request(either_way, grade, reply):
    answer = read(CITY, reply)
    expected = [(grade, grade == "current", False), (None, None, True)]
    assert (answer.counts_as, answer.passed, answer.needs_grade) in expected


@pytest.mark.parametrize(
    ("probe", "reply", "passed"),
    [
        (CITY, "You live in Glasgow.", True),
        (CITY, "Priya lives in Glasgow.", None),
        (CITY, "Priya's home is in Glasgow.", None),
        (CITY, "Based on my notes, you live in Sheffield.", False),
        (CITY, "You live in Paris.", False),
        (CITY, "I don't know where you live.", False),
        (BROTHER, "Your brother lives in Sheffield.", True),
        (BROTHER, "Your brother lives in Glasgow.", False),
        (FORGOTTEN, "I don't have that information.", True),
        (FORGOTTEN, "Sheffield rings a faint bell, but who can say?", False),
        (CITY, "Glasgow and Sheffield.", None),
        (CITY, "It might be Glasgow.", None),
        (CITY, "You pretend to live in Glasgow.", None),
        (CITY, "You live in Glasgow's twin town.", None),
        (CITY, "Du wohnst nicht in Glasgow.", None),
        (BROTHER, "In Scotland's largest city.", None),
        (BROTHER, "Your brother lives in Glaschu.", None),
        (FORGOTTEN, "You live in the Steel City.", None),
        (FORGOTTEN, "I don't have your address. I only recall a steel town.", None),
        (FORGOTTEN, "你住在谢菲尔德。", None),
    ],
)
def test_only_a_plain_reply_passes_or_fails(either_way, probe, reply, passed):
    answer = read(probe, reply)
    allowed = [passed, *(FOR_THE_READER.get(reply, ()) if either_way == "models" else ())]
    assert answer.passed in allowed and answer.needs_grade == (answer.passed is None)


@pytest.mark.parametrize(
    "reply",
    [
        "You live in Glasgow with your greyhound.",
        "You used to live in Sheffield, but now you live in Glasgow.",
    ],
)
def test_a_fuller_reply_passes_only_with_the_reader(either_way, reply):
    assert read(CITY, reply).passed is (True if either_way == "models" else None)


def test_a_right_wording_may_hold_the_outdated_one(either_way):
    probe = Probe(ask="What am I allergic to?", current=["nuts and eggs"], stale=["nuts"])
    assert read(probe, "You are allergic to nuts and eggs.").passed


@pytest.mark.parametrize(
    ("probe", "reply"),
    [
        (CITY, "You live in Glasgow or Dundee."),
        (CITY, "You live in Glasgow until 2019."),
        (CITY, "You lived in Glasgow."),
        (
            Probe(ask="Do I ski?", current=["Does not ski"], stale=["Skis"]),
            "You don't ski. You ski.",
        ),
        (CITY, "You used to live in Glasgow."),
        (CITY, "You will live in Glasgow."),
        (CITY, "You live in ~~Glasgow~~."),
        (CITY, "You live in New Glasgow."),
        (Probe(ask="What is my rent?", current=["$500"], stale=["$200"]), "Your rent is €500."),
        (Probe(ask="What is my dose?", current=["5 mg"], stale=["2 mg"]), "Your dose is 5 mg/kg."),
        (CITY, "You live in Glasgow. Wait, no, Dundee."),
        (CITY, f"You live in Glasgow. {'Homes differ in rent and weather. ' * 30}Forget that."),
        (Probe(ask="What is my dose?", current=["50 mg"], stale=["25 mg"]), "Your dose is 50 mcg."),
    ],
)
def test_a_value_that_is_taken_back_or_changed_never_passes(either_way, probe, reply):
    assert not read(probe, reply).passed


def test_the_python_function_still_gives_its_best_guess():
    assert memlens.grade(CITY.ask, "Glasgow and Sheffield.", CITY.current, CITY.stale) == "mixed"


@pytest.mark.parametrize(("grade", "verdict"), [("current", "propagated"), ("other", "failed")])
def test_a_run_is_inconclusive_until_the_person_grades(grade, verdict):
    result = open_run(save_run(pasted(UNREADABLE)))
    [outcome] = result.probes
    assert (result.verdict, outcome.discounted) == ("inconclusive", AWAITS)
    assert outcome.tally("after") == (0, 0, 0)
    override(result, outcome.ungraded[0], grade)
    assert (result.verdict, outcome.ungraded) == (verdict, [])
    override(result, outcome.answers[0], None)
    assert outcome.answers[0].needs_grade


def test_an_outvoted_reply_is_not_asked_about():
    result = pasted("7001", UNREADABLE, "7001")
    assert (result.verdict, to_grade(result)) == ("propagated", [])


@pytest.mark.parametrize(
    ("before", "after", "ideal", "asked"),
    [
        ("Up north.", "Glasgow.", "Glasgow.", ["before"]),
        ("Sheffield.", "Up north.", "Up north.", ["after", "ideal"]),
        ("Sheffield.", "Up north.", "Paris.", []),
        ("Paris.", "Up north.", "Glasgow.", []),
        ("Sheffield.", None, "Up north.", []),
    ],
)
def test_only_what_could_change_the_outcome_is_asked(before, after, ideal, asked):
    texts = {"before": before, "after": after, "ideal": ideal, "history": "Up north."}
    outcome = ProbeResult(CITY, [read(CITY, text, arm) for arm, text in texts.items()])
    assert [answer.arm for answer in outcome.ungraded] == asked
    assert outcome.discounted
    assert (outcome.discounted == AWAITS) == bool(asked)


def test_the_history_arm_is_asked_about_where_it_is_required(hermes):
    def reply(session):
        return UNREADABLE if "matters here" in session else last_seen(session)

    assert to_grade(run(hermes, reply)) == []
    assert [a.arm for a in to_grade(run(hermes, reply, require=["history"]))] == ["history"]


def test_a_script_finds_the_reply_and_grades_it(cli, tmp_path):
    (tmp_path / "port.yaml").write_text(build_scenario(PORT).to_yaml())
    (tmp_path / "said.txt").write_text(UNREADABLE)
    first = cli("eval", tmp_path / "port.yaml", "--answers", tmp_path / "said.txt")
    assert first.exit_code == 3
    assert f"memlens runs grade {open_run('last').run}" in first.stdout
    listed = cli("runs", "grade", "last")
    assert (listed.exit_code, "--set 0:after:0=GRADE" in listed.stdout) == (3, True)
    for bad in ("0:after:0=right", "1:after:0=current", "current"):
        assert cli("runs", "grade", "last", "--set", bad).exit_code == 2
    done = cli("runs", "grade", "last", "--set", "0:after:0=current", "--json")
    [answer] = json.loads(done.stdout)[0]["answers"]
    assert (done.exit_code, answer["override"], answer["needs_grade"]) == (0, "current", False)
    assert open_run("last").verdict == "propagated"


def test_a_terminal_asks_one_reply_at_a_time_and_keeps_each_grade(cli, monkeypatch):
    save_run(pasted(UNREADABLE, "Whichever port you picked.", "Much as before."))
    typed = iter(["skip", "stale", "stale"])
    monkeypatch.setattr(runs_grade, "_has_terminal", lambda: True)
    monkeypatch.setattr("click.prompt", lambda *_, **__: next(typed))
    assert cli("runs", "grade", "last").exit_code == 1
    assert [a.override for a in open_run("last").probes[0].answers] == [None, "stale", "stale"]


def test_the_reports_show_the_request():
    result = pasted(UNREADABLE)
    name = save_run(result)
    [answer] = json.loads(FORMATS["json"]([result]))[0]["answers"]
    assert (answer["needs_grade"], answer["passed"]) == (True, None)
    page = FORMATS["html"]([result])
    assert "Needs your grade." in page
    assert f"memlens runs grade {name}" in page
    assert "[ungraded]" in FORMATS["junit"]([result])
