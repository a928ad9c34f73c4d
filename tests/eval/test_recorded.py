import json

import pytest

from memlens.eval import read_answers
from tests.support.evals import EVERY_COPY, HERMES, evaluate, sample
from tests.support.helpers import with_models

SCENARIO = sample("hermes", "staging-port-every-copy")
PORT, NAME = (probe.ask for probe in SCENARIO.probes)
SAVED_RESULT = [
    {"probe": 0, "arm": "before", "text": "5544"},
    {"probe": 0, "arm": "after", "text": "6432"},
    {"probe": 1, "arm": "after", "text": "Harbour"},
]


@pytest.fixture
def answers(folder):
    return lambda content, name="answers.json": folder({name: content}) / name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", f"- ask: {NAME}\n  text: Harbour\n- ask: {PORT.upper()}\n  text: 6432"),
        ("a.yaml", f"{SCENARIO.id}:\n  original: 6432\n  preserved: [Harbour]"),
        ("a.json", '[6432, "Harbour"]'),
        ("a.json", json.dumps({PORT: "6432", NAME: "Harbour"})),
        ("a.json", json.dumps([{"id": SCENARIO.id, "answers": SAVED_RESULT}])),
        ("a.jsonl", '{"probe": 1, "answer": "Harbour"}\n\n{"probe": 0, "answer": "6432"}\n'),
        ("a.csv", f"Question,Answer\r\n{PORT},6432\r\n{NAME},Harbour\r\n"),
        ("a.txt", "6432\n---\nHarbour\n---\n"),
    ],
)
def test_a_file_of_answers_in_any_form(name, text):
    [replies] = read_answers(text.encode(), name, [SCENARIO])
    assert [[text.strip() for text in texts] for texts in replies] == [["6432"], ["Harbour"]]


def test_the_blank_file_can_be_filled_in(cli, answers):
    blank = cli("eval", EVERY_COPY, "--questions").stdout
    assert cli("eval", EVERY_COPY, "--answers", answers(blank, "a.yaml")).exit_code == 2
    filled = blank.replace("|\n    \n", "|\n    Port: 6432.\n", 1).replace(
        "    \n", "    Harbour\n"
    )
    status, result = evaluate(cli, "--answers", answers(filled, "a.yaml"), export=None)
    assert (status, result["memory"], result["controls"]) == (0, "unknown", "none")
    assert {(answer["arm"], answer["grade"]) for answer in result["answers"]} == {
        ("after", "current")
    }


@pytest.mark.parametrize(
    ("replies", "status", "stopped_at"),
    [
        (["5544", "Harbour"], 1, "answer"),
        (["I don't know.", "Harbour"], 1, "answer"),
        (["6432"], 3, None),
        ([["6432", "5544", "6432"], "Harbour"], 0, None),
    ],
)
def test_recorded_verdicts(cli, answers, replies, status, stopped_at):
    code, result = evaluate(cli, "--answers", answers(replies), export=None)
    assert (code, result["stopped_at"], result["answerer"]) == (status, stopped_at, "recorded")


@with_models
def test_right_replies_do_not_excuse_a_stale_export(cli, answers):
    replies = answers(["Keep Cedar out.", "Yes.", "5544"])
    status, result = evaluate(cli, "--answers", replies, scenario=HERMES / "scenarios/cedar.yaml")
    assert (status, result["stopped_at"], len(result["stale_copies"])) == (1, "stored", 4)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", {"Who am I?": "You."}, "“Who am I?” is not a question"),
        ("a.json", ["a", "b", "c"], "more replies than the 2 questions"),
        ("a.json", [{"scenario": "other", "text": "a"}], "all for other scenarios"),
        ("a.json", [{"ask": PORT}], "needs its reply"),
        ("a.json", {PORT: {"a": "b"}}, "Expected a reply as text"),
        ("a.jsonl", '{"text": "a"}\n{oops', "line 2: Not valid JSON"),
        ("a.yaml", "", "Expected a list of answers"),
        ("a.json", "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_of_answers_is_refused_with_its_cause(cli, answers, name, content, cause):
    result = cli("eval", EVERY_COPY, "--answers", answers(content, name))
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
