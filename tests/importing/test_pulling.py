import json
import socket
import zipfile
from urllib.parse import parse_qs, urlsplit

import pytest

import memlens
from memlens.store import catalog
from tests.support.helpers import DATA, SAMPLES, column, json_server, texts

CURRENT = """SELECT "view", text, origin FROM claims WHERE status = 'current' ORDER BY ALL"""
# Smaller than any page that is asked for, as a server may cap it.
PAGE = 4


def parts(request):
    address = urlsplit(request["path"])
    return address.path, {name: values[0] for name, values in parse_qs(address.query).items()}


def hindsight(request):
    path, query = parts(request)
    route = path.removeprefix("/v1/default/banks/mira/")
    invalidated = "-invalidated" if query.get("state") == "invalidated" else ""
    lists = {
        "memories/list": f"memories-list{invalidated}",
        "documents": "documents-list",
        "directives": "directives-list",
        "mental-models": f"mental-models-list-{query.get('detail', 'default')}",
    }
    with zipfile.ZipFile(DATA / "hindsight" / "replies.zip") as replies:
        if route in lists:
            reply, start = json.loads(replies.read(f"{lists[route]}.json")), int(query["offset"])
            return 200, reply | {"items": reply["items"][start : start + PAGE]}
        kind, name, *_ = route.split("/")
        saved = {"documents": f"document/{name}", "memories": f"memory-history/{name}"}
        return 200, json.loads(replies.read(f"{saved.get(kind, 'mental-model-history')}.json"))


def honcho(request):
    path, query = parts(request)
    route = path.removeprefix("/v3/workspaces/demo/").split("/")
    if route[-1] != "list":
        name = "peer-card" if route[-1] == "card" else "representation"
        empty = {"peer_card": None} if route[-1] == "card" else {"representation": ""}
        own = json.loads((SAMPLES / "honcho" / f"{name}.json").read_bytes())
        return 200, own if route[1] == "mira" == (request["body"] or query)["target"] else empty
    name = f"messages/{route[1]}" if len(route) > 2 else f"{route[0]}-list"
    reply = json.loads((SAMPLES / "honcho" / f"{name}.json").read_bytes())
    start = (int(query["page"]) - 1) * PAGE
    return 200, reply | {"items": reply["items"][start : start + PAGE]}


ROWS = [{"id": f"m{n}", "memory": f"Planted row {n}.", "user_id": "ada"} for n in range(20)]


def hosted_mem0(request):
    path, query = parts(request)
    if path == "/v3/memories/":
        start = (int(query["page"]) - 1) * PAGE
        return 200, {"count": 20, "next": "/never-followed", "results": ROWS[start : start + PAGE]}
    return 200, []


def mem0_server(request):
    path, query = parts(request)
    # The first has expired, and is left out unless it is asked for.
    rows = ROWS if query.get("show_expired") == "true" else ROWS[1:]
    return (404, {}) if "/v3/" in path else (200, {"results": rows} if path == "/memories" else [])


def pull(cli, respond, *arguments):
    with json_server(respond) as (address, requests):
        return cli(
            "pull", *arguments, "--base-url", address, "--name", "pulled", "--json"
        ), requests


@pytest.mark.parametrize(
    ("service", "respond", "scope", "methods"),
    [
        ("hindsight", hindsight, ("--bank", "mira"), {"GET"}),
        ("honcho", honcho, ("--workspace", "demo"), {"GET", "POST"}),
    ],
)
def test_every_page_is_read_and_gives_what_the_export_gives(cli, service, respond, scope, methods):
    result, requests = pull(cli, respond, service, *scope)
    assert json.loads(result.stdout)["warnings"] == []
    assert memlens.load("pulled").rows(CURRENT) == memlens.load(SAMPLES / service).rows(CURRENT)
    assert {request["method"] for request in requests} == methods
    posted = {parts(r)[0].rpartition("/")[2] for r in requests if r["method"] == "POST"}
    assert posted <= {"list", "representation"}


@pytest.mark.parametrize("respond", [hosted_mem0, mem0_server])
def test_mem0_is_read_whole_and_the_key_is_sent_but_not_kept(cli, respond, monkeypatch, tmp_path):
    monkeypatch.setenv("MEM0_API_KEY", "key-for-test")
    _, requests = pull(cli, respond, "mem0", "--user", "ada", "--out", tmp_path / "kept")
    snapshot = memlens.load("pulled")
    assert (len(texts(snapshot)), column(snapshot, "SELECT message FROM warnings")) == (20, [])
    assert {request["headers"]["Authorization"] for request in requests} == {"Token key-for-test"}
    assert not any("never-followed" in request["path"] for request in requests)
    assert not any(b"key-for-test" in file.read_bytes() for file in tmp_path.rglob("*.json"))
    assert len(texts(memlens.load(tmp_path / "kept"))) == 20


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, {}), "Set HONCHO_API_KEY"),
        ((404, {}), "Check the address and the name"),
        ((307, {}, {"Location": "/elsewhere"}), "Redirects are not followed"),
        ((200, {"hello": 1}), "did not reply with a list"),
        ((200, {"items": [], "total": 0}), "holds nothing"),
        ((200, {"items": [{"no": "id"}], "total": 9}), "does not reply as honcho does"),
    ],
)
def test_a_failed_pull_names_the_cause_and_leaves_no_snapshot(cli, reply, cause):
    result, requests = pull(cli, lambda _: reply, "honcho", "--workspace", "a/b")
    assert (result.exit_code, cause in result.stderr, catalog.list_snapshots()) == (2, True, [])
    assert all(request["path"].startswith("/v3/workspaces/a%2Fb/") for request in requests)


def test_a_record_that_went_during_the_pull_does_not_end_it(cli):
    def shrunk(request):
        last_page = {"count": 3, "next": None, "results": ROWS[:2]}
        return (200, last_page) if parts(request)[1].get("page") == "1" else (404, {})

    result, _ = pull(cli, shrunk, "mem0", "--user", "ada")
    assert (result.exit_code, len(texts(memlens.load("pulled")))) == (0, 2)


@pytest.mark.parametrize(
    ("listens", "cause"), [(False, "could not be reached"), (True, "did not answer in time")]
)
def test_a_refusal_is_told_from_silence_whatever_the_name(cli, monkeypatch, listens, cause):
    monkeypatch.setattr("memlens.reading.service.TIMEOUT_SECONDS", 0.2)
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listens:
            server.listen()
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        result = cli("pull", "hindsight", "--bank", "mortimer", "--base-url", address)
    assert (result.exit_code, cause in result.stderr) == (2, True)
