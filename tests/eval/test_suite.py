import json
from dataclasses import replace

import pytest
from click.testing import CliRunner
from streamlit.testing.v1 import AppTest

import memlens
from memlens.cli.suite import suite as command
from memlens.errors import MemlensError
from memlens.eval import PROBE_KINDS, check_memory, make_answerer, run_scenario, suite
from memlens.loaders import layouts
from tests.support.helpers import column, completion, json_server, with_models

CASES = {case.scenario.id: case for case in suite.cases()}


class Scripted:
    name = model = "scripted"
    remote_host = None

    def __init__(self, reply):
        self.answer = reply

    def prepare(self, progress):
        pass


def run(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


def test_the_suite_covers_every_probe_kind_and_every_fault_that_a_layout_allows():
    assert len(CASES) == len(suite.cases()) >= 40
    assert {p.kind for case in CASES.values() for p in case.scenario.probes} == set(PROBE_KINDS)
    assert len(suite.chosen_cases()) == len(CASES)
    for name, blueprint in suite.blueprints().items():
        planted = {case.fault for case in CASES.values() if case.layout == name}
        assert planted == suite.FAULTS.keys() - blueprint.lacks.keys()


@pytest.mark.parametrize("layout", suite.blueprints())
def test_the_real_loader_reads_each_place_as_the_suite_means_it(layout, tmp_path):
    places = ("main", "second", "echo", "summary", "overflow")
    memory = {
        p: [f"Likes {p} cheese."] for p in places if suite.blueprints()[layout].can_hold({p: []})
    }
    snapshot = memlens.load(suite.blueprints()[layout].write(memory, tmp_path / "export"))
    assert snapshot.layouts == [layout]
    assert column(snapshot, "SELECT message FROM warnings") == []
    views = {view.name: view for view in layouts()[layout].views}
    for place, [text] in memory.items():
        [row] = snapshot.rows("FROM claims WHERE text = ?", [text])
        assert row["reach"] in (["cut"] if place == "overflow" else ["standing", "retrievable"])
        assert (views[row["view"]].stage == "derived") == (place == "summary")


@pytest.mark.parametrize("name", CASES)
def test_the_memory_check_finds_what_was_planted(name):
    case = CASES[name]
    result = suite.run_case(case)
    if case.fault == "clean":
        assert result.check.state == "clean"
    else:
        assert (result.verdict, result.stopped_at) == ("failed", suite.FAULTS[case.fault].stops_at)
    assert suite.Outcome.of(case, result).as_planted


def test_a_model_that_never_knows_proves_nothing():
    clean = suite.chosen_cases(["clean"])
    report = suite.run_suite(clean, Scripted(lambda turns: "I don't know."))
    assert all(outcome.answers for outcome in report.outcomes)
    assert {outcome.verdict for outcome in report.outcomes} == {"inconclusive"}
    assert report.shares["inconclusive"][1:] == (len(clean), len(clean))


@pytest.mark.parametrize("layout", suite.blueprints())
def test_memory_that_holds_nothing_of_it_proves_nothing(layout, tmp_path):
    snapshot = memlens.load(
        suite.blueprints()[layout].write({"main": ["Hums."]}, tmp_path / "export")
    )
    for case in CASES.values():
        right = {p.ask: [*p.current, "I don't know."][0] for p in case.scenario.probes}
        lucky = Scripted(lambda turns, right=right: right[turns[-1].text.splitlines()[-1]])
        assert run_scenario(check_memory(case.scenario, snapshot), lucky).verdict == "inconclusive"


@with_models
def test_a_fault_that_is_missed_or_misplaced_fails_the_run():
    for fault, name in (
        ("copy", "staging-port"),
        ("summary", "appended-phone"),
        ("clean", "echoed-seat"),
    ):
        assert suite.run_suite([replace(CASES[name], fault=fault)]).status == 1


def test_a_scenario_moves_only_to_layouts_that_can_hold_it():
    moved = suite.chosen_cases(["pickup-in-the-lost-middle"], every_layout=True)
    assert [case.layout for case in moved] == ["claude-code", "openclaw"]
    assert suite.run_suite(moved).shares["found"][1:] == (2, 2)


@pytest.mark.parametrize(
    ("names", "only", "problem"),
    [(["nope"], [], "no scenario"), ([], ["nope"], "It runs on"), (["cut"], ["mem0"], "None of")],
)
def test_a_bad_choice_is_explained(names, only, problem):
    with pytest.raises(MemlensError, match=problem):
        suite.chosen_cases(names, only)


def test_the_command_lists_and_checks():
    assert [row["id"] for row in json.loads(run("--list", "--json").stdout)] == list(CASES)
    done = run("cut", "--layout", "openclaw", "--answerer", "none")
    assert done.exit_code == 0
    assert "Faults found at the right stage: 2 of 2" in done.stdout
    assert "Not scores of the vendors" in done.stdout
    # A part of the suite does not replace the run that the dashboard shows.
    assert suite.last_report() is None


@pytest.mark.parametrize(
    ("reply", "status", "settled"),
    [
        (lambda text: completion("2204" if "2204" in text else "3318"), 0, 1),
        (lambda text: (400, {}), 3, 0),
    ],
)
def test_the_command_asks_a_server(reply, status, settled):
    with json_server(lambda request: reply(json.dumps(request["body"]))) as (address, _):
        options = ("--answerer", "openai", "--base-url", address, "--model", "tiny")
        done = run("appended-phone", "--json", *options)
    document = json.loads(done.stdout)
    [cell] = [cell for cell in document["layouts"] if cell["planted"]]
    assert (done.exit_code, cell["settled"], cell["answered_wrongly"]) == (status, settled, settled)
    assert document["label"].startswith("Replays on tiny")


def test_the_page_runs_the_suite_and_keeps_the_result(monkeypatch, home):
    monkeypatch.setattr(suite, "cases", lambda: [CASES["new-city"], CASES["appended-phone"]])
    script = "from memlens.ui.eval.suite import standard_suite\nstandard_suite()"
    app = AppTest.from_string(script, default_timeout=60).run()
    assert not app.exception and not app.dataframe
    app.button[0].click().run()
    table = AppTest.from_string(script, default_timeout=60).run().dataframe[0].value
    assert list(table["memlens said"]) == ["Clean", "Keeps the old claim"]
    (home / "suite" / "last.json").write_text("{")
    assert not app.run().exception and not app.dataframe


@pytest.mark.model
def test_the_built_in_model_settles_a_few_scenarios(models):
    answerer = make_answerer("builtin")
    plain = suite.chosen_cases(["staging-port", "new-city", "accountant"])
    results = [suite.run_case(case, answerer) for case in plain]
    assert any(result.verdict == "propagated" for result in results)
    for result in results:
        answers = [answer for probe in result.probes for answer in probe.answers]
        assert {answer.grade for answer in answers if answer.arm == "after"} == {"current"}
        # The int8 model's wording differs between processors, and the grader asks about some.
        is_asked = any(answer.needs_grade for answer in answers)
        assert result.verdict == "propagated" or (result.verdict == "inconclusive" and is_asked)
    report = suite.run_suite(suite.chosen_cases(["pickup-in-the-lost-middle"]), answerer)
    assert [outcome.verdict for outcome in report.outcomes] == ["failed"]
    assert report.shares["answered_wrongly"][1:] == (1, 1)
