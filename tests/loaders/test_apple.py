import json
from datetime import datetime

import pytest

import memlens
from memlens.errors import MemlensError
from tests.support.helpers import SAMPLES, claim, column, texts, warnings

FILE = "Apple_Intelligence_Report.json"
TEMPLATE = 'PromptTemplateInfo(templateID: "a", variableBindings: ["doc": "I keep two goats."])'


def request(prompt, client="com.apple.siri", **fields):
    row = {"timestamp": 1_777_626_000, "identifier": "r1", "clientIdentifier": client}
    return row | {"prompt": prompt, "response": ""} | fields


def report(*requests):
    return {"modelRequests": list(requests), "privateCloudComputeRequests": []}


def test_the_sample_is_a_log_with_one_spoken_prompt():
    snapshot = memlens.load(SAMPLES / "apple")
    assert column(snapshot, "SELECT speaker FROM messages ORDER BY position") == [
        *("system", "assistant", "user", "assistant", "system", "assistant")
    ]
    assert (texts(snapshot), warnings(snapshot)) == ([], "")


@pytest.mark.parametrize(
    "asked",
    [
        request(TEMPLATE),
        request("<ctrl99>user I keep two goats.<ctrl100>"),
        request('{"prompt": "I keep two goats."}'),
        request("You are a helpful assistant. I keep two goats."),
        request("I keep two goats.", "com.apple.mobilemail"),
        request("I keep two goats.", useCase="summarization.notification"),
    ],
)
def test_text_from_a_template_or_an_app_is_never_a_source(load, asked):
    snapshot = load({FILE: report(asked), "memories.txt": "Keeps two goats."})
    assert column(snapshot, "SELECT speaker FROM messages") == ["system"]
    assert claim(snapshot, "Keeps")["origin"] == "unknown"


def test_a_line_put_to_siri_is_a_source(load):
    files = {"renamed.json": report(request("I keep two goats.")), "me.md": "Keeps two goats."}
    assert claim(load(files), "Keeps")["origin"] == "user"


@pytest.mark.parametrize("stamp", [1_777_626_000, 799_318_800.0, "2026-05-01T09:00:00Z"])
def test_times_on_either_clock(load, stamp):
    snapshot = load({FILE: report(request("Hi", timestamp=stamp))})
    assert column(snapshot, "SELECT time FROM messages") == [datetime(2026, 5, 1, 9)]


@pytest.mark.parametrize(
    "content", [report(), {}, "", report(request("<image>")), {"privateCloudComputeRequests": [{}]}]
)
def test_an_empty_report_says_how_to_get_a_full_one(load, content):
    with pytest.raises(MemlensError, match="set its duration to 7 days"):
        load({FILE: content})
    assert "has no requests" in warnings(load({FILE: content, "memories.txt": "Keeps goats."}))


def test_reports_that_overlap_give_each_request_once(load):
    later = request("Two", identifier="r2", timestamp=1_777_627_000)
    snapshot = load({"a.json": report(later, request("One")), "b.json": report(request("One"))})
    assert column(snapshot, "SELECT text FROM messages ORDER BY position") == ["One", "Two"]


def test_odd_and_cut_off_requests_lose_nothing_else(load):
    odd = report(None, request({"a": 1}), request("Kept", timestamp=1e300), request("Last"))
    assert "Left out 2 requests" in warnings(load({FILE: odd}))
    snapshot = load({FILE: json.dumps(odd)[:-70]})
    assert column(snapshot, "SELECT text FROM messages") == ["Kept"]
    assert "breaks off" in warnings(snapshot)
