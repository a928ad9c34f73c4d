import json
import stat
import sys
import zipfile
from itertools import count
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from memlens.eval.answering.asking import ask_all

from memlens import eval as evaluation
from memlens.cli.runs import runs
from memlens.errors import MemlensError
from memlens.eval import (
    AnswerCache,
    build_scenario,
    check_memory,
    open_run,
    run_scenario,
    save_run,
    wording,
)
from tests.support.evals import (
    EVERY_COPY,
    HERMES,
    PORT,
    Scripted,
    evaluate,
    last_seen,
    port_in,
    run,
    server_options,
)
from tests.support.helpers import DATA, completion, json_server, with_models


class StoppedError(Exception):
    pass


def runs_command(*arguments):
    return CliRunner().invoke(runs, list(map(str, arguments)), catch_exceptions=False)


def cached_run(snapshot, model, progress=lambda *_: None, fresh=False, **changes):
    check = check_memory(build_scenario(PORT | changes), snapshot)
    return run_scenario(check, model, progress, snapshot=snapshot, cache=AnswerCache(fresh))


def test_a_stopped_run_resumes_where_it_stopped(hermes):
    def stop_halfway(_step, done):
        if done >= 0.5:
            raise StoppedError

    model = Scripted(last_seen)
    with pytest.raises(StoppedError):
        cached_run(hermes, model, stop_halfway)
    result = cached_run(hermes, model)
    assert [answer.cached for answer in result.probes[0].answers] == [True, True, False, False]
    assert (len(model.sessions), result.verdict) == (4, "propagated")


def test_only_the_exact_input_is_answered_from_the_cache(hermes):
    model = Scripted(last_seen)

    def asked(**options):
        model.sessions.clear()
        cached_run(hermes, model, **options)
        return len(model.sessions)

    assert (asked(), asked(), asked(fresh=True), asked(repeats=2)) == (4, 0, 4, 4)
    model.model = "another"
    assert asked() == 4
    model.settings = {"address": "elsewhere"}
    assert asked() == 4


@with_models
def test_repeats_have_counts_and_an_interval(hermes_with_models):
    calls = count(1)
    result = run(
        hermes_with_models, lambda text: last_seen(text) if next(calls) % 5 else "Hm.", repeats=5
    )
    after = result.to_json()["probes"][0]["arms"]["after"]
    assert after == {"right": 4, "graded": 5, "errors": 0, "interval": (0.376, 0.964)}


def test_repeats_of_a_model_that_always_answers_alike_are_no_evidence(hermes):
    model = Scripted(last_seen)
    model.settings = {"sampling": "greedy"}
    result = cached_run(hermes, model, repeats=5)
    assert (len(model.sessions), result.to_json()["probes"][0]["arms"]["after"]["interval"]) == (
        4,
        None,
    )


def test_a_stored_run_is_whole_and_private(hermes, home):
    result = cached_run(hermes, Scripted(last_seen), apply="append")
    opened = open_run(save_run(result)[-6:])
    assert opened.to_json() == result.to_json()
    assert opened.snapshot.fingerprint == hermes.manifest.fingerprint
    if sys.platform != "win32":
        paths = [*home.glob("runs/*"), *home.glob("answers/*"), home / "runs", home / "answers"]
        assert {stat.S_IMODE(path.stat().st_mode) for path in paths} == {0o600, 0o700}


@pytest.fixture
def format_1(home):
    """A run and its answers as format 1 wrote them, from a scripted model. Never regenerated."""
    with zipfile.ZipFile(DATA / "stored-runs-1.zip") as archive:
        archive.extractall(home)
    return home


def test_a_run_and_its_answers_of_format_1_open(format_1):
    result = open_run("last")
    assert (result.verdict, result.stopped_at, len(result.check.stale)) == ("failed", "stored", 2)
    assert "Stopped here" in evaluation.FORMATS["html"]([result])
    inputs = [(turns, 0) for turns in result.probes[0].sessions.values()]
    replies = ask_all(Scripted(None), inputs, lambda *_: None, AnswerCache())
    assert [reply.text for reply in replies] == [a.text for a in result.probes[0].answers]


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"format": 99}', "newer memlens"), ("{", "damaged"), ('{"format": 1}', "damaged")],
)
def test_a_run_that_cannot_be_read_says_why_and_hides_no_other(format_1, text, cause):
    (format_1 / "runs" / "abc-def.json").write_text(text)
    with pytest.raises(MemlensError, match=cause):
        open_run("abc-def")
    assert len(evaluation.list_runs()) == 1


@pytest.mark.parametrize("name", ["", "*", "../snapshots/x", "ffffff-f"])
def test_only_a_runs_name_opens_one(format_1, name):
    with pytest.raises(MemlensError, match="There is no run"):
        open_run(name)


def test_regrading_with_another_wording_makes_a_new_run(hermes, tmp_path):
    first = run(hermes, lambda text: "The new one." if "7001" in text else "5544")
    probes = [PORT["probes"][0] | {"current": ["7001", "The new one"]}]
    (tmp_path / "s.yaml").write_text(build_scenario(PORT | {"probes": probes}).to_yaml())
    printed = runs_command("regrade", save_run(first), "--scenario", tmp_path / "s.yaml", "--json")
    [second] = json.loads(printed.stdout)
    assert (second["verdict"], second["regraded_from"]) == ("propagated", first.run)
    assert open_run(first.run).verdict == "inconclusive"
    compared = json.loads(runs_command("compare", first.run, second["run"], "--json").stdout)
    assert compared["rows"][0] == {
        "title": "Verdict",
        "cells": ["Inconclusive", "Propagated"],
        "differs": True,
    }
    keys = [row.key for row in wording.side_by_side([first])]
    assert (keys[0], keys[-1]) == ("verdict", f"ask:{first.probes[-1].probe.ask}")
    with pytest.raises(MemlensError, match="other questions"):
        runs_command("regrade", first.run, "--scenario", EVERY_COPY)


def test_the_persons_grade_decides_and_is_kept_beside_the_graders():
    result = evaluation.grade_recorded(build_scenario(PORT), [["It is 1234."]])
    assert result.verdict == "failed"
    evaluation.override(result, result.probes[0].answers[0], "current")
    again = evaluation.regrade(open_run(save_run(result)))
    [answer] = again.probes[0].answers
    assert (answer.grade, answer.override, again.verdict) == ("other", "current", "propagated")


def test_a_judges_opinion_is_recorded_and_decides_nothing(hermes):
    name = save_run(run(hermes))
    with json_server(lambda _: completion("Stale.")) as (address, _):
        printed = runs_command("regrade", name, "--json", "--judge", *server_options(address)[1:])
    [result] = json.loads(printed.stdout)
    assert (result["judge"], result["verdict"]) == ("tiny", "propagated")
    assert {answer["second_opinion"] for answer in result["answers"]} == {"stale"}


def test_runs_are_listed_and_removed_and_kept_answers_cleared(cli):
    with json_server(lambda request: completion(port_in(request))) as (address, _):
        _, result = evaluate(cli, *server_options(address))
    assert [summary["run"] for summary in json.loads(runs_command("list", "--json").stdout)] == [
        result["run"]
    ]
    assert "Verdict: propagated" in runs_command("show", "last").stdout
    runs_command("remove", "last")
    assert "No runs yet" in runs_command("list").stdout
    assert "7 kept answers" in runs_command("clear-answers").stdout


def test_junit_fails_a_failure_and_skips_what_is_inconclusive(cli, tmp_path):
    elsewhere = HERMES.parent / "muse" / "scenarios" / "moved-city.yaml"
    scenarios = (HERMES / "scenarios" / "cedar.yaml", EVERY_COPY, elsewhere)
    options = ("--export", HERMES, "--answerer", "none", "--checked", "--junit", tmp_path / "r.xml")
    assert cli("eval", *scenarios, *options).exit_code == 1
    cases = ElementTree.parse(tmp_path / "r.xml").iter("testcase")
    assert [case[0].tag for case in cases] == ["failure", "system-out", "skipped"]


def test_reports_keep_memory_and_answers_as_text(load):
    bait = '<script>alert(1)</script><img src="x.png">\x1b\ud83d'
    snapshot = load({"a.md": f"- {PORT['claim']} `<iframe src=y>`"})
    result = cached_run(snapshot, Scripted(lambda _: bait), apply="none")
    save_run(result)
    page = evaluation.FORMATS["html"]([result])
    assert [tag for tag in ("<script", "<img", "<iframe", "<link", "://") if tag in page] == []
    assert "&lt;script&gt;" in page
    assert "<script>" in "".join(
        ElementTree.fromstring(evaluation.FORMATS["junit"]([result])).itertext()
    )
