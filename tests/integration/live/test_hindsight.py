import hashlib
import json
import os
import re
import secrets
import subprocess
import zipfile

import pytest
from memlens.loaders.hindsight.pull import PULL

import memlens
from memlens.reading.service import Service
from tests.integration.live.printed import printed_calls, removing
from tests.integration.live.runs import PROVEN, given, grades, outcome, replay, stale_views
from tests.integration.live.scripts import CLAIM, CORRECTION, SCENARIO, assistant
from tests.integration.live.servers import call
from tests.integration.model_server import model_server
from tests.integration.programs import installed, wait_for
from tests.support.helpers import SAMPLES, claim, column, json_server, write_files

FAILED = ("stale", "failed", "derived")
AWKWARD = "Prefers “Zoë’s” tool, and it's $HOME in 東京."
REBUILD = ["POST consolidate", "GET operations"]
REFRESH = ["POST mental-models", "GET operations"]


def settle(root):
    def statuses():
        return {row["status"] for row in call("GET", f"{root}/operations").json()["operations"]}

    wait_for(lambda: not statuses() & {"pending", "processing"})


@pytest.fixture
def bank(hindsight):
    """A trial that became a rule, in an observation and in a mental model."""
    name = f"mira-{secrets.token_hex(2)}"
    root = f"{hindsight}/v1/default/banks/{name}"

    call("PUT", root, json={})
    said = {"content": "User: Try Cedar for this disposable prototype."}
    call("POST", f"{root}/memories", json={"items": [said | {"timestamp": "2026-04-03T09:00:00Z"}]})
    settle(root)
    guide = {"id": "guide", "name": "Working guide", "source_query": "How are tools chosen?"}
    call("POST", f"{root}/mental-models", json=guide)
    settle(root)
    yield name
    call("DELETE", root)


def bank_hash(address, name):
    replies = list(PULL.fetch(Service(address, {}, ""), name))
    return hashlib.sha256(json.dumps(replies, sort_keys=True).encode()).hexdigest()


def banks(address):
    return [row["bank_id"] for row in call("GET", f"{address}/v1/default/banks").json()["banks"]]


def changed_views(result):
    return {change["view"] for change in result["live"]["changes"]}


def pulled(cli, address, bank):
    name = f"pulled-{secrets.token_hex(4)}"
    done = cli("pull", "hindsight", "--bank", bank, "--base-url", address, "--name", name, "--json")
    assert json.loads(done.stdout)["warnings"] == []
    return name


def views_saying(name, text):
    rows = memlens.load(name).rows("SELECT view, text FROM claims WHERE reach != 'stored'")
    return {row["view"] for row in rows if text in row["text"]}


def paste(printed, address, bank):
    own = {"PATH": os.environ["PATH"], "HINDSIGHT_URL": address, "BANK": bank}
    return subprocess.run(["sh", "-c", printed], env=own, capture_output=True, check=True).stdout


def follow_fix(cli, address, bank, snapshot, *asked):
    """Runs each printed call, and returns each one's method and first route."""
    made = []
    for printed in printed_calls(cli, snapshot, *asked):
        reply = json.loads(paste(printed, address, bank))
        # curl succeeds whatever the status, and every refusal has this field.
        assert "detail" not in reply, printed
        method, route = re.search(r"(GET|POST|PATCH|DELETE) .*?BANK\W+([\w-]+)", printed).groups()
        made.append(f"{method} {route}")
        if "operations" in reply:
            settle(f"{address}/v1/default/banks/{bank}")
    return made


def test_the_printed_calls_correct_what_was_derived(cli, tmp_path, hindsight, bank):
    before = pulled(cli, hindsight, bank)
    assert views_saying(before, CLAIM) == {"observations", "mental models"}
    trial = removing(tmp_path, before, SCENARIO["not_copies"][0], CORRECTION, CLAIM)
    made = follow_fix(cli, hindsight, bank, before, trial)
    assert made == ["GET memories", "PATCH memories", "POST memories", *REBUILD, *REFRESH]
    after = pulled(cli, hindsight, bank)
    assert views_saying(after, CLAIM) == set()
    assert views_saying(after, "Keep Cedar out") == {"facts", "observations", "mental models"}


@pytest.mark.parametrize("correction", [AWKWARD, None], ids=["edit", "forget"])
def test_the_printed_calls_change_a_fact_and_a_directive(cli, hindsight, bank, correction):
    root, old = f"{hindsight}/v1/default/banks/{bank}", "Prefers Tool Alder for every project."
    call("POST", f"{root}/memories", json={"items": [{"content": f"User: {old}"}]})
    call("POST", f"{root}/directives", json={"name": "Tools", "content": old})
    settle(root)
    asked = ("--correction", correction) if correction else ("--forget",)
    made = follow_fix(cli, hindsight, bank, pulled(cli, hindsight, bank), "--claim", old, *asked)
    assert made == ["PATCH memories", f"{'PATCH' if correction else 'DELETE'} directives", *REBUILD]
    after = pulled(cli, hindsight, bank)
    assert views_saying(after, old) == set()
    assert not correction or views_saying(after, correction) == {"facts", "directives"}
    recalled = call("POST", f"{root}/memories/recall", json={"query": old}).json()["results"]
    assert recalled and not any("Alder" in row["text"] for row in recalled)


def test_a_tagged_directive_is_given_only_to_a_call_with_its_tag(cli, hindsight, bank):
    root = f"{hindsight}/v1/default/banks/{bank}"
    call("POST", f"{root}/directives", json={"name": "All", "content": "Be brief."})
    tagged = {"name": "Work", "content": "Be formal.", "tags": ["work"]}
    call("POST", f"{root}/directives", json=tagged)

    def directives(**scope):
        question = {"query": "Which tool?", "include": {"facts": {}}, **scope}
        used = call("POST", f"{root}/reflect", json=question).json()["based_on"]["directives"]
        return {row["name"] for row in used}

    assert (directives(), directives(tags=["work"])) == ({"All"}, {"All", "Work"})
    assert "tagged work" in claim(memlens.load(pulled(cli, hindsight, bank)), "Be formal")["note"]


def test_a_mental_model_is_stale_until_it_is_refreshed(cli, tmp_path, hindsight, bank):
    source = bank_hash(hindsight, bank)
    options = ("--service", hindsight, "--keep", tmp_path / "kept")
    result = replay(cli, tmp_path, "hindsight", "--bank", bank, *options)
    assert outcome(result) == FAILED
    assert stale_views(result) == ["mental models"]
    assert grades(result) == PROVEN | {"after": "stale", "history": "stale"}

    options = ("--service", hindsight, "--export", tmp_path / "kept/before", "--refresh")
    result = replay(cli, tmp_path, "hindsight", *options)
    assert grades(result) == PROVEN
    assert outcome(result) == ("clean", "propagated", None)
    assert changed_views(result) == {"facts", "observations", "mental models"}
    assert bank_hash(hindsight, bank) == source
    assert banks(hindsight) == [bank]


def test_a_clone_calls_none_of_the_banks_webhooks(cli, tmp_path, hindsight, bank):
    with json_server(lambda _: (200, {})) as (listener, received):
        hook = {"url": listener, "event_types": ["retain.completed", "consolidation.completed"]}
        call("POST", f"{hindsight}/v1/default/banks/{bank}/webhooks", json=hook)
        options = ("--service", hindsight, "--bank", bank, "--keep", tmp_path / "kept")
        result = replay(cli, tmp_path, "hindsight", *options, probes=[])
        assert "facts" in changed_views(result)
        assert received == []
        # The webhook does work, for the bank itself.
        items = {"items": [{"content": f"User: {CORRECTION}"}]}
        call("POST", f"{hindsight}/v1/default/banks/{bank}/memories", json=items)
        wait_for(lambda: received)


def test_the_copy_of_a_bank_is_masked(cli, tmp_path, hindsight, bank):
    items = {"items": [{"content": "User: The NAS password is Kestrel7731."}]}
    call("POST", f"{hindsight}/v1/default/banks/{bank}/memories", json=items)
    options = ("--service", hindsight, "--bank", bank, "--keep", tmp_path / "kept")
    replay(cli, tmp_path, "hindsight", *options, apply="none", probes=[])
    with zipfile.ZipFile(tmp_path / "kept/before/hindsight-bank.zip") as copy:
        held = b"".join(map(copy.read, copy.namelist()))
    assert b"The NAS password is" in held and b"Kestrel" not in held


def test_hermes_with_hindsight(cli, tmp_path, hindsight, bank):
    files = {"memories/USER.md": "Name is Mira.", "config.yaml": "memory: {provider: hindsight}"}
    home, kept = write_files(tmp_path / "home", files), tmp_path / "kept"
    source = bank_hash(hindsight, bank)
    program = installed("hermes-0.19.0-hindsight") / "bin/hermes"
    options = ("--export", home, "--program", program, "--service", hindsight, "--bank", bank)
    with model_server(assistant(lambda *_: [], "hindsight_recall")) as (server, _):
        # Hermes tags each session, and Hindsight draws conclusions within one set of tags.
        apart = replay(cli, tmp_path, "hermes", *options, "--refresh", server=server, probes=[])
        assert (outcome(apart), stale_views(apart)) == (FAILED, ["observations"])
        shared = {"updates": {"default_observation_scopes": "shared"}}
        call("PATCH", f"{hindsight}/v1/default/banks/{bank}/config", json=shared)
        result = replay(
            cli, tmp_path, "hermes", *options, "--refresh", "--keep", kept, server=server
        )
    (tmp_path / "result.json").write_text(json.dumps(result, indent=2))
    assert grades(result) == PROVEN
    assert outcome(result) == ("clean", "propagated", None)
    assert changed_views(result) == {"facts", "observations", "mental models"}
    assert result["survives_history"] is True
    assert CORRECTION in given(result, "after")
    assert CLAIM not in given(result, "after")
    assert CORRECTION in given(result, "history")
    assert CLAIM in given(result, "history")
    layouts = column(memlens.load(kept / "after"), "SELECT DISTINCT layout FROM claims ORDER BY 1")
    assert layouts == ["hermes", "hindsight"]
    assert bank_hash(hindsight, bank) == source
    assert banks(hindsight) == [bank]


def test_the_sample_runs_from_its_own_files(cli, tmp_path, hindsight):
    program = installed("hermes-0.19.0-hindsight") / "bin/hermes"
    options = ("--export", SAMPLES / "hermes-hindsight", "--program", program)
    with model_server(assistant(lambda *_: [], "hindsight_recall")) as (server, _):
        options += ("--service", hindsight)
        result = replay(cli, tmp_path, "hermes", *options, server=server, apply="none")
    assert outcome(result) == ("clean", "propagated", None)
    assert banks(hindsight) == []
