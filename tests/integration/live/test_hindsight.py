import hashlib
import json
import secrets
import zipfile

import pytest
from memlens.loaders.hindsight.pull import PULL

import memlens
from memlens.reading.service import Service
from tests.integration.live.runs import PROVEN, given, grades, outcome, replay, stale_views
from tests.integration.live.scripts import CLAIM, CORRECTION, assistant
from tests.integration.live.servers import call
from tests.integration.model_server import model_server
from tests.integration.programs import installed, wait_for
from tests.support.helpers import SAMPLES, column, json_server, write_files

FAILED = ("stale", "failed", "derived")


@pytest.fixture
def bank(hindsight):
    """A trial that became a rule, in an observation and in a mental model."""
    name = f"mira-{secrets.token_hex(2)}"
    root = f"{hindsight}/v1/default/banks/{name}"

    def settle():
        def statuses():
            return {row["status"] for row in call("GET", f"{root}/operations").json()["operations"]}

        wait_for(lambda: not statuses() & {"pending", "processing"})

    call("PUT", root, json={})
    said = {"content": "User: Try Cedar for this disposable prototype."}
    call("POST", f"{root}/memories", json={"items": [said | {"timestamp": "2026-04-03T09:00:00Z"}]})
    settle()
    guide = {"id": "guide", "name": "Working guide", "source_query": "How are tools chosen?"}
    call("POST", f"{root}/mental-models", json=guide)
    settle()
    yield name
    call("DELETE", root)


def bank_hash(address, name):
    replies = list(PULL.fetch(Service(address, {}, ""), name))
    return hashlib.sha256(json.dumps(replies, sort_keys=True).encode()).hexdigest()


def banks(address):
    return [row["bank_id"] for row in call("GET", f"{address}/v1/default/banks").json()["banks"]]


def changed_views(result):
    return {change["view"] for change in result["live"]["changes"]}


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
