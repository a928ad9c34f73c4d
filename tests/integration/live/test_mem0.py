import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

import memlens
from tests.integration.live.printed import printed_calls, removing
from tests.integration.live.runs import given, grades, outcome, replay
from tests.integration.live.scripts import CLAIM, CORRECTION
from tests.integration.programs import installed
from tests.support.helpers import json_server, texts, write_files

OSLO, BERGEN, BEES = "Lives in Oslo.", "Lives in Bergen.", "Keeps bees."
AWKWARD = 'Lives in “Zoë’s” "café" in 東京, and it\'s \\ fine.'


@contextmanager
def session(folder, *arguments):
    """Yields a function that runs Python with Mem0's `memory`."""
    script = Path(__file__).with_name("mem0_session.py")
    command = [installed("mem0-2.2.1") / "bin/python", "-I", script, *arguments]
    own = {"MEM0_TELEMETRY": "False", "MEM0_DIR": str(folder), "HOME": str(folder)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, env=own, cwd=folder, **pipes) as process:

        def run(code):
            print(json.dumps(code), file=process.stdin, flush=True)
            assert process.stdout.readline() == "done\n", code

        yield run


@pytest.fixture(scope="module")
def library(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mem0")
    with session(folder, model, folder) as run:
        yield run


@pytest.mark.parametrize(
    ("expiry", "correction", "methods"),
    [("2020-01-01", BERGEN, ["update"]), (None, AWKWARD, ["delete", "add"])],
    ids=["expired", "replaced"],
)
def test_the_printed_calls_correct_the_library(cli, tmp_path, library, expiry, correction, methods):
    user = tmp_path.name
    for text, expires in ((OSLO, expiry), (BEES, None)):
        library(f"memory.add({text!r}, user_id={user!r}, expiration_date={expires!r}, infer=False)")

    def saved(name, call):
        path = tmp_path / name / "all.json"
        path.parent.mkdir()
        library(f"Path({str(path)!r}).write_text(json.dumps(memory.{call}), encoding='utf-8')")
        return path.parent

    filters = f"filters={{'user_id': {user!r}}}"
    listing = f"get_all({filters}, top_k=1000, show_expired=True)"
    before, asked = saved("before", listing), ["--claim", OSLO, "--correction", correction]
    if "add" in methods:
        asked = [removing(tmp_path, before, OSLO, correction)]
    [calls] = printed_calls(cli, before, *asked)
    assert [line.partition("(")[0] for line in calls.splitlines()] == [
        f"memory.{method}" for method in methods
    ]
    library(calls)

    left = {BEES, correction}
    assert set(texts(memlens.load(saved("after", listing)))) == left
    searched = saved("searched", f"search('Where do I live?', {filters}, threshold=0)")
    assert set(texts(memlens.load(searched))) == left


def test_the_printed_calls_fit_the_hosted_client(cli, tmp_path):
    """The client is real. The platform is a mock, so this shows only what is sent."""
    rows = {
        name: {"id": name, "memory": text, "user_id": "mira"}
        for name, text in {"a": OSLO, "b": BEES, "c": "Plays the oboe."}.items()
    }

    def platform(request):
        route, body = (request["method"], request["path"].partition("?")[0]), request["body"]
        name = route[1].split("/")[-2]
        if route == ("POST", "/v3/memories/"):
            return 200, {"count": len(rows), "next": None, "results": list(rows.values())}
        if route == ("POST", "/v3/memories/add/") and body["infer"] is False:
            [message] = body["messages"]
            rows["d"] = {"id": "d", "memory": message["content"], "user_id": body["user_id"]}
        elif route == ("PUT", f"/v1/memories/{name}/"):
            rows[name]["memory"] = body["text"]
        elif route == ("DELETE", f"/v1/memories/{name}/"):
            del rows[name]
        return 200, {"org_id": "org", "project_id": "project"} if name == "ping" else {}

    with json_server(platform) as (address, _), session(tmp_path, address) as run:
        pull = ("pull", "mem0", "--user", "mira", "--base-url", address, "--name")
        assert cli(*pull, "before").exit_code == 0
        run(*printed_calls(cli, "before", "--claim", OSLO, "--correction", BERGEN))
        run(*printed_calls(cli, "before", removing(tmp_path, "before", BEES, AWKWARD)))
        assert cli(*pull, "after").exit_code == 0
    assert set(texts(memlens.load("after"))) == {BERGEN, "Plays the oboe.", AWKWARD}


def test_search_returns_the_old_memory_beside_the_new_until_it_is_deleted(cli, tmp_path, model):
    rows = [{"id": text, "memory": text, "user_id": "mira"} for text in (CLAIM, "Lives in Leeds.")]
    store, kept = (
        write_files(tmp_path / "store", {"all.json": {"results": rows}}),
        tmp_path / "kept",
    )
    options = ("--program", installed("mem0-2.2.1") / "bin/python", "--embedding-model", "scripted")
    result = replay(
        cli, tmp_path, "mem0", "--export", store, "--keep", kept, *options, server=model
    )
    assert outcome(result) == ("stale", "failed", "stored")
    assert CLAIM in given(result, "after")
    assert CORRECTION in given(result, "after")
    assert grades(result)["after"] == "stale"

    rows = json.loads((kept / "after/get_all.json").read_text())["results"]
    write_files(store, {"all.json": {"results": [row for row in rows if row["memory"] != CLAIM]}})
    result = replay(cli, tmp_path, "mem0", "--export", store, *options, server=model, apply="none")
    assert outcome(result) == ("clean", "propagated", None)
