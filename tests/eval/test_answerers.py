import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from memlens.eval.answering.answerers import Turn
from memlens.eval.results import wording

from memlens.errors import MemlensError
from memlens.eval import SERVERS, check_memory, make_answerer
from memlens.judging.models import download
from memlens.runtime.progress import silent
from tests.support.evals import HERMES, evaluate, port_in, sample, server_options
from tests.support.helpers import completion, json_server

SESSIONS = 7


@pytest.fixture(autouse=True)
def no_accounts_and_short_waits(monkeypatch):
    for server in SERVERS.values():
        for name in filter(None, (server.key_variable, server.address_variable)):
            monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("memlens.eval.answering.asking.FIRST_WAIT_SECONDS", 0.001)


def message(text, stop_reason="end_turn"):
    content = [{"type": "thinking", "thinking": "5544?"}, {"type": "text", "text": text}]
    return 200, {"type": "message", "content": content, "stop_reason": stop_reason}


def sound(request):
    return completion(f"<think>5544?</think>{port_in(request)}")


def test_a_server_is_asked_in_fresh_sessions_and_the_key_is_not_kept(cli, monkeypatch, home):
    monkeypatch.setenv("OPENAI_API_KEY", "key-for-test")
    with json_server(sound) as (address, requests):
        status, result = evaluate(cli, *server_options(address))
    assert (status, result["verdict"], result["model"]) == (0, "propagated", "tiny")
    assert sorted(len(request["body"]["messages"]) for request in requests) == [2] * 6 + [4]
    assert {request["headers"]["Authorization"] for request in requests} == {"Bearer key-for-test"}
    kept = [path.read_text() for path in home.rglob("*.json")]
    assert kept and "key-for-test" not in json.dumps([result, kept])


def test_anthropic_gets_its_own_key_and_the_memory_as_its_system_prompt(cli, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the-wrong-key")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key-for-test")
    with json_server(lambda request: message(port_in(request))) as (address, requests):
        status, result = evaluate(cli, *server_options(address, "anthropic"))
    assert (status, result["verdict"]) == (0, "propagated")
    sent = {(request["path"], request["headers"]["Authorization"]) for request in requests}
    assert sent == {("/v1/messages", "Bearer key-for-test")}
    assert "5544" in requests[0]["body"]["system"]
    assert [turn["role"] for turn in requests[0]["body"]["messages"]] == ["user"]


@pytest.mark.parametrize(("preset", "port"), [("ollama", 11434), ("llama.cpp", 8080)])
def test_a_preset_knows_its_address_and_is_sent_no_paid_key(cli, monkeypatch, preset, port):
    monkeypatch.setenv("OPENAI_API_KEY", "key-for-test")
    assert SERVERS[preset].address == f"http://localhost:{port}/v1"
    with json_server(sound) as (address, requests):
        assert evaluate(cli, *server_options(address, preset))[0] == 0
    assert {request["headers"]["Authorization"] for request in requests} == {"Bearer none"}


@pytest.mark.parametrize(
    ("answerer", "reply", "reason"),
    [
        ("openai", (401, {"error": {"message": "no"}}), "Check the API key"),
        ("openai", (400, {"error": {"message": "context too long"}}), "400: context too long"),
        ("openai", (500, {"error": "out of memory"}), "500: out of memory"),
        ("openai", (429, {}, {"Retry-After": "3600"}), "HTTP 429"),
        ("openai", (200, {"hello": "world"}), "did not reply with a chat completion"),
        ("openai", (307, {}, {"Location": "/elsewhere"}), "HTTP 307"),
        ("openai", completion(""), "reply was empty"),
        ("openai", completion("The port is", "length"), "cut the answer short"),
        ("openai", completion("5544", "content_filter"), "refused"),
        ("openai", (200, completion("6432")[1] | {"usage": {"prompt_tokens": 2048}}), "have cut"),
        ("anthropic", message("5544", "refusal"), "refused"),
        ("anthropic", message("The port is", "max_tokens"), "cut the answer short"),
        ("anthropic", (529, {"error": {"message": "Overloaded"}}), "529: Overloaded"),
        ("anthropic", (200, {"hello": "world"}), "did not reply with a message"),
    ],
)
def test_a_bad_reply_is_inconclusive_with_its_cause(cli, home, answerer, reply, reason):
    with json_server(lambda _: reply) as (address, requests):
        status, result = evaluate(cli, *server_options(address, answerer))
    assert (status, result["verdict"]) == (3, "inconclusive")
    assert reason in " ".join(result["reasons"])
    assert {request["path"] for request in requests} <= {"/v1/chat/completions", "/v1/messages"}
    assert list(home.glob("answers/*")) == []


def counting(tokens):
    """A server that answers well, and reports `tokens(request)` as read."""
    return lambda request: (200, sound(request)[1] | {"usage": {"prompt_tokens": tokens(request)}})


def answer_of(server, memory="The port is 5544."):
    with json_server(server) as (address, _):
        answerer = make_answerer("ollama", base_url=address, model="tiny")
        answerer.prepare(silent)
        return answerer.answer([Turn("system", memory), Turn("user", "Which port?")])


@pytest.mark.parametrize("kept", [2048, 2050, 2051, 4095, 6146])
def test_a_count_that_does_not_grow_with_the_session_is_a_cut(kept):
    with pytest.raises(MemlensError, match="have cut"):
        answer_of(counting(lambda _: kept))


def test_a_whole_session_may_have_a_round_count():
    def tokens(request):
        return 4094 + len(request["body"]["messages"][-1]["content"].split())

    assert "5544" in answer_of(counting(tokens))


def test_a_cut_session_in_chinese_is_caught():
    with pytest.raises(MemlensError, match="have cut"):
        answer_of(counting(lambda _: 1300), "用户每天早上在阳台上给兰花浇水然后去河边散步" * 400)


def test_a_reply_in_chunks_is_its_text_without_the_reasoning():
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "5544?"}]}
    assert answer_of(lambda _: completion([thought, {"type": "text", "text": "6432"}])) == "6432"


def test_a_spent_quota_is_not_retried(cli):
    spent = {
        "message": "No credit left.",
        "type": "insufficient_quota",
        "code": "insufficient_quota",
    }
    with json_server(lambda _: (429, {"error": spent})) as (address, requests):
        status, result = evaluate(cli, *server_options(address), "--concurrency", "1")
    assert (status, len(requests)) == (3, 1)
    assert "No credit left." in " ".join(result["reasons"])


def test_a_server_that_reads_only_part_of_a_session_is_caught(cli, folder):
    notes = "\n".join(f"- Shelf {n} in the old barn holds jar {n} of the plums." for n in range(90))
    export = folder({"a.md": f"- Staging Postgres listens on port 5544.\n{notes}"})

    def truncating(request):
        return 200, sound(request)[1] | {"usage": {"prompt_tokens": 300}}

    with json_server(truncating) as (address, _):
        status, result = evaluate(cli, *server_options(address), export=export)
    errors = {answer["arm"] for answer in result["answers"] if answer["error"]}
    assert (status, errors) == (3, {"before", "after", "history"})


def test_a_server_that_has_never_answered_is_waited_for_only_twice(cli):
    over = threading.Event()
    with json_server(lambda request: over.wait(60) and sound(request)) as (address, requests):
        status, _ = evaluate(cli, *server_options(address), "--timeout", "1")
        over.set()
    assert (status, len(requests)) == (3, 2)


def test_a_timeout_is_inconclusive(cli):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}"
        status, result = evaluate(cli, *server_options(address), "--timeout", "0.05")
    assert status == 3
    assert "did not answer within 0.05 seconds" in " ".join(result["reasons"])


def test_a_server_that_trickles_without_end_times_out_too(cli):
    over = threading.Event()

    class Trickle(BaseHTTPRequestHandler):
        def do_POST(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
            while not over.wait(0.02):
                self.wfile.write(b" ")

    with ThreadingHTTPServer(("127.0.0.1", 0), Trickle) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        options = server_options(f"http://127.0.0.1:{server.server_port}")
        try:
            status, result = evaluate(cli, *options, "--timeout", "0.2")
        finally:
            over.set()
            server.shutdown()
    assert (status, result["verdict"]) == (3, "inconclusive")
    assert "did not answer within 0.2 seconds" in " ".join(result["reasons"])


def test_a_rate_limit_is_waited_out(cli):
    times = []

    def limited(request):
        times.append(time.monotonic())
        return (429, {}, {"Retry-After": "0.2"}) if len(times) <= 2 else sound(request)

    with json_server(limited) as (address, requests):
        assert evaluate(cli, *server_options(address))[0] == 0
    assert (len(requests), times[1] - times[0] >= 0.2) == (SESSIONS + 2, True)


def test_a_wrong_key_is_tried_once_and_never_repeated_back(cli, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key-for-test")
    with json_server(lambda _: (401, {"error": "key-for-test is wrong"})) as (address, requests):
        _, result = evaluate(cli, *server_options(address))
    assert (len(requests), "key-for-test" in json.dumps(result)) == (1, False)


def test_sessions_are_asked_side_by_side(cli):
    three_at_once = threading.Barrier(3, timeout=30)

    def together(request):
        if len(requests) > 1:
            three_at_once.wait()
        return sound(request)

    with json_server(together) as (address, requests):
        assert evaluate(cli, *server_options(address), "--concurrency", "3")[0] == 0
    assert (len(requests), three_at_once.broken) == (SESSIONS, False)


def test_without_the_built_in_model_the_memory_check_still_stands(cli, tmp_path, monkeypatch):
    def offline(*_args, **_options):
        raise ConnectionError

    monkeypatch.setenv("MEMLENS_MODELS", str(tmp_path / "models"))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    status, result = evaluate(cli, scenario=HERMES / "scenarios" / "cedar.yaml")
    assert (status, len(result["stale_copies"])) == (1, 1)
    assert {answer["text"] for answer in result["answers"]} == {None}
    assert "Could not download" in " ".join(result["reasons"])


@pytest.mark.parametrize("address", ["", "localhost:1", "file:///tmp/x", "http://[bad"])
def test_an_address_must_be_given_in_full(address):
    with pytest.raises(MemlensError, match="address"):
        make_answerer("openai", address, "tiny")


def test_a_password_in_an_address_is_not_recorded():
    answerer = make_answerer("openai", "http://me:hunter2@127.0.0.1:1/v1/?key=hunter2", "tiny")
    assert answerer.settings["address"] == "http://127.0.0.1:1/v1"


def test_a_remote_host_is_named_before_anything_is_sent(hermes):
    hosts = ("http://localhost:1/v1", "http://127.0.0.1:1/v1", "https://models.example/v1")
    remote_hosts = [make_answerer("openai", host, "tiny").remote_host for host in hosts]
    assert remote_hosts == [None, None, "models.example"]
    check = check_memory(sample("hermes", "staging-port-every-copy"), hermes)
    assert f"{SESSIONS} sessions to models.example" in wording.disclosure([check], remote_hosts[2])


@pytest.mark.model
@pytest.mark.parametrize(
    ("name", "status", "verdict"),
    [
        ("staging-port-every-copy", 0, "propagated"),
        ("staging-port-one-copy", 1, "failed"),
        ("cedar", 1, "failed"),
    ],
)
def test_the_built_in_model(cli, models, name, status, verdict):
    code, result = evaluate(cli, scenario=HERMES / "scenarios" / f"{name}.yaml")
    assert (code, result["verdict"], result["model"]) == (status, verdict, download.CHAT_MODEL)
    assert all(answer["text"] for answer in result["answers"])
    assert result["answers"][0]["grade"] == "stale"


@pytest.mark.model
def test_a_stale_copy_makes_the_built_in_model_give_the_old_answer(cli, models):
    code, result = evaluate(cli, scenario=HERMES / "scenarios" / "standup.yaml")
    grades = {answer["arm"]: answer["grade"] for answer in result["answers"]}
    assert (code, result["probes"][0]["counted"]) == (1, True)
    assert [grades[arm] for arm in ("before", "after", "ideal")] == ["stale", "stale", "current"]
