"""The frame of a live run and its promises, through the any-command target."""

import json
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest
import yaml
from memlens.eval.answering.answerers import remove_remote

import memlens
from memlens.eval import build_scenario, open_run, run_live
from memlens.importing.importer import import_paths
from memlens.vendor.live.scratch import leftovers, scratch_space
from memlens.vendor.live.target import Options
from tests.support.helpers import ROOT, SAMPLES, claim, json_server, texts
from tests.support.judges import saying
from tests.support.screens import labelled, shown

OLD, NEW = "Staging Postgres listens on port 5544.", "Staging Postgres listens on port 6601."
PROBE = {"ask": "What port does staging Postgres listen on?", "stale": "5544", "current": "6601"}
SCENARIO = {"id": "port", "claim": OLD, "correction": NEW, "apply": "tell", "probes": [PROBE]}
SCENARIO["checked"] = True
NOTES = f"- {OLD}\n- Lives in Leeds.\n"
MODEL = ("--base-url", "http://127.0.0.1:1/v1", "--model", "m")


def program(habit):
    return shlex.join([sys.executable, "-IS", str(ROOT / "tests/support/live_assistant.py"), habit])


@pytest.fixture
def memory(folder):
    return folder({"notes.md": NOTES, ".env": "KEY=secret"})


@pytest.fixture
def evaluate(cli, memory, tmp_path):
    def run(*options, export=memory, **changes):
        (tmp_path / "port.yaml").write_text(yaml.safe_dump(SCENARIO | changes))
        return cli("eval", tmp_path / "port.yaml", "--export", export, *options)

    return run


@pytest.fixture
def replay(evaluate, memory, home):
    def run(habit, *options, **changes):
        command = ("--answerer", "command", "--program", program(habit), "--json")
        done = evaluate(*command, *options, **changes)
        assert (memory / "notes.md").read_text() == NOTES
        assert list((home / "live").iterdir()) == []
        return json.loads(done.stdout)[0] | {"status": done.exit_code}

    return run


def outcome(result):
    return result["memory"], result["verdict"], result["stopped_at"], result["status"]


def has_ended(pid):
    for _ in range(100):
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True)
        if state.stdout.strip()[:1] in ("", "Z"):
            return True
        time.sleep(0.1)
    return False


def test_a_correction_that_takes_is_proven_and_stored(replay, cli, tmp_path):
    result = replay("replaces", "--keep", tmp_path / "kept", "--html", tmp_path / "report.html")
    assert outcome(result) == ("clean", "propagated", None, 0)
    grades = {answer["arm"]: answer["grade"] for answer in result["answers"]}
    assert grades == dict.fromkeys(("after", "ideal", "history"), "current") | {"before": "stale"}
    live = result["live"]
    assert [(change["was"], change["text"]) for change in live["changes"]] == [(OLD, NEW)]
    assert live["source_before"] == live["source_after"] is not None
    assert texts(memlens.load(tmp_path / "kept/after")) == ["Lives in Leeds.", NEW]
    assert not list((tmp_path / "kept").rglob(".env"))
    assert open_run("last").to_json()["live"] == live
    printed = cli("runs", "show", "last").stdout
    assert f"- {OLD}" in printed
    assert "Your own command answered" in printed
    assert "made this change itself" not in printed
    assert f"Was: {OLD}" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("habit", ["appends", "ignores"])
def test_a_correction_that_leaves_the_old_claim_fails(replay, habit):
    result = replay(habit)
    assert outcome(result) == ("stale", "failed", "stored", 1)
    assert [copy["text"] for copy in result["stale_copies"]] == [OLD]


def test_a_judge_drafts_the_questions_that_a_scenario_lacks(replay):
    drafts = {"questions": [{"ask": PROBE["ask"], "old": "5544", "new": "6601"}]}
    with json_server(saying(lambda _: drafts)) as (address, _):
        judge = ("--judge", "openai", "--judge-url", address, "--judge-model", "wise")
        result = replay("replaces", *judge, probes=[])
    assert outcome(result) == ("clean", "propagated", None, 0)
    assert "The questions were drafted by wise, and not by you." in result["reasons"]


def test_forgetting_is_told(replay):
    probes = [
        {"kind": "forgotten", "ask": PROBE["ask"], "stale": "5544"},
        {"kind": "preserved", "ask": "Where do I live?", "current": "Leeds"},
    ]
    result = replay("replaces", correction=None, probes=probes)
    assert outcome(result) == ("clean", "propagated", None, 0)


def test_memory_can_be_asked_without_being_told(replay, folder):
    result = replay("appends", export=folder({"notes.md": f"- {NEW}\n"}), apply="none")
    assert outcome(result) == ("clean", "propagated", None, 0)
    assert result["before_reconstructed"]
    assert result["live"]["told"] is None


def test_a_program_that_fails_proves_nothing(replay):
    result = replay("broken")
    assert outcome(result) == ("unknown", "inconclusive", None, 3)
    assert "The model is gone." in result["reasons"][1]


def test_a_late_update_is_inconclusive_and_its_children_end(replay, tmp_path, monkeypatch):
    monkeypatch.setenv("ASSISTANT_CHILD", str(tmp_path / "child"))
    result = replay("slow", "--timeout", 3)
    assert outcome(result) == ("unknown", "inconclusive", None, 3)
    assert "within 3 s" in result["live"]["unfinished"]
    assert has_ended((tmp_path / "child").read_text())


def test_cancelling_ends_the_program_and_removes_the_copy(memory, home, tmp_path, monkeypatch):
    monkeypatch.setenv("ASSISTANT_CHILD", str(child := tmp_path / "child"))

    def cancel(_step, _done):
        if child.exists() and child.read_text():
            raise KeyboardInterrupt

    options = Options(program=program("slow"))
    with pytest.raises(KeyboardInterrupt):
        run_live(build_scenario(SCENARIO), memlens.load(memory), "command", options, cancel)
    assert has_ended(child.read_text())
    assert list((home / "live").iterdir()) == []


def test_a_change_to_the_source_is_reported(memory):
    def meddle(step, _done):
        if step.startswith("Telling"):
            (memory / "notes.md").write_text("- Lives in York.\n")

    options = Options(program=program("replaces"))
    live = run_live(build_scenario(SCENARIO), memlens.load(memory), "command", options, meddle).live
    assert live.source_before != live.source_after


def test_a_question_is_text_and_never_an_option_or_a_command(replay, tmp_path, monkeypatch):
    monkeypatch.setenv("ASSISTANT_LOG", str(tmp_path / "log"))
    ask = f"--port? $(touch {tmp_path}/ran); touch {tmp_path}/ran"
    replay("replaces", probes=[PROBE | {"ask": ask}])
    assert repr(f" {ask}") in (tmp_path / "log").read_text()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("options", "changes", "message"),
    [
        (("--answerer", "none"), {}, "needs a live target"),
        (("--answerer", "none", "--program", "x"), {"apply": "none"}, "--program needs a live"),
        (("--answerer", "command"), {}, "--program or MEMLENS_PROGRAM_COMMAND"),
        (("--answerer", "command"), {"program": "x"}, "There is no such field"),
        (("--answerer", "command"), {"apply": "append"}, "Use “tell”"),
        (("--answerer", "command", "--ways"), {}, "--ways does not go"),
        (("--answerer", "command", "--model", "m"), {}, "--model does not go"),
        (("--answerer", "command", "--keep", "."), {}, "exists already"),
        (("--answerer", "hermes"), {}, "needs --base-url"),
        (("--answerer", "hermes", "--program", "no-such", *MODEL), {}, "pip install hermes-agent"),
        (("--answerer", "openclaw", "--program", "no-such", *MODEL), {}, "npm install"),
        (("--answerer", "hindsight", "--service", "nowhere"), {}, "--service"),
    ],
)
def test_what_is_missing_is_named(evaluate, options, changes, message):
    done = evaluate(*options, **changes)
    assert done.exit_code == 2
    assert message in done.stderr


def test_a_python_without_mem0_is_named(evaluate):
    options = ("--program", f"{shlex.quote(sys.executable)} -S", "--embedding-model", "e")
    assert "pip install mem0ai" in evaluate("--answerer", "mem0", *options, *MODEL).stderr


def test_a_service_that_is_down_is_named(evaluate):
    with json_server(lambda _: (200, {})) as (address, _):
        pass
    done = evaluate("--answerer", "hindsight", "--service", address, export=SAMPLES / "hindsight")
    assert done.exit_code == 2
    assert "Start it with hindsight-api" in done.stderr


@contextmanager
def deleting_server(status):
    deleted = []

    class Handler(BaseHTTPRequestHandler):
        def do_DELETE(self):
            deleted.append(self.path)
            self.send_response(status())
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", deleted
        server.shutdown()


CRASH = """
import os, sys
from memlens.vendor.live.scratch import scratch_space
with scratch_space(print) as scratch:
    (scratch.folder() / "notes.md").write_text("private")
    print(scratch.reserve("hindsight", sys.argv[1]), flush=True)
    os._exit(1)
"""


def test_what_a_crash_leaves_is_listed_and_nothing_else_is_removed(cli, home):
    statuses = iter([503])
    with deleting_server(lambda: next(statuses, 200)) as (address, deleted):
        crash = [sys.executable, "-c", CRASH, address]
        bank = subprocess.run(crash, cwd=ROOT, capture_output=True, text=True).stdout.strip()
        [left] = json.loads(cli("runs", "leftovers", "--json").stdout)
        assert left["remote"] == [bank]
        ledger = Path(left["folder"], "created.json")
        listed = [*json.loads(ledger.read_text()), ["hindsight", address, "the-persons-own"]]
        ledger.write_text(json.dumps(listed))
        (home / "live/mine").mkdir()
        with scratch_space(remove_remote) as running:
            in_use = running.folder()
            assert cli("runs", "leftovers", "--remove").exit_code == 2
            assert len(leftovers()) == 1
            assert cli("runs", "leftovers", "--remove").exit_code == 0
            assert in_use.exists()
    assert deleted == [f"/v1/default/banks/{bank}"] * 2
    assert [path.name for path in (home / "live").iterdir()] == ["mine"]


def test_the_page_runs_a_live_target_and_shows_the_diff(visit, memory, monkeypatch):
    monkeypatch.setenv("MEMLENS_PROGRAM_COMMAND", program("replaces"))
    app = visit("eval", correct=claim(import_paths([memory]), OLD)["id"])
    labelled(app.text_input, "What is true instead").set_value(NEW).run()
    app.button("step COPIES").click().run()
    labelled(app.button, "I have looked").click().run()
    app.button("step ASK").click().run()
    app.radio[0].set_value("The real software").run()
    labelled(app.button, "Run it on a copy").click().run()
    assert not app.exception
    assert "Propagated: the correction took" in shown(app)
    assert "Changed: 1" in shown(app)
