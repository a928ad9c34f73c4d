"""The live target, against a mock that keeps what it is sent."""

import json
from collections import defaultdict
from urllib.parse import urlsplit

import pytest
import yaml

from tests.loaders.test_honcho import TWO_OBSERVERS, conclusion, page, said, workspace
from tests.support.helpers import json_server

SCENARIO = {
    "id": "town",
    "claim": "odile lives in Nantes.",
    "correction": "odile lives in Brest.",
    "apply": "tell",
    "checked": True,
    "probes": [{"ask": "Where does odile live?", "stale": "Nantes", "current": "Brest"}],
}


class Honcho:
    def __init__(self, has_worker=True):
        self.has_worker = has_worker
        self.workspaces = {}

    def __call__(self, request):
        name, *route = urlsplit(request["path"]).path.split("/")[3:] or [None]
        body, held = request["body"], self.workspaces.get(name)
        match request["method"], route:
            case "POST", []:
                self.workspaces[body["id"]] = defaultdict(list)
            case "DELETE", []:
                if held["sessions"]:
                    return 409, {}
                del self.workspaces[name]
            case "DELETE", ["sessions", session]:
                held["sessions"] = [row for row in held["sessions"] if row["id"] != session]
            case "POST", [*kind, "list"]:
                return 200, page(*held["/".join(kind)])
            case "POST", ["peers" | "sessions" as kind]:
                held[kind].append({"workspace_id": name, "configuration": {}} | body)
            case "POST", ["conclusions"]:
                self._conclude(held, body["conclusions"])
            case "POST", ["sessions", session, "messages"]:
                [own] = (row for row in held["sessions"] if row["id"] == session)
                if "reasoning" not in own["configuration"] and self.has_worker:
                    [message] = body["messages"]
                    fact = {"content": message["content"], "observed_id": message["peer_id"]}
                    self._conclude(held, [fact | {"observer_id": peer} for peer in own["peers"]])
                    held["work"].append(session)
            case "GET", ["queue", "status"]:
                done = len(held["work"])
                return 200, {"completed_work_units": done, "total_work_units": done}
            case "POST", ["peers", observer, "chat"]:
                known = [row for row in held["conclusions"] if row["observer_id"] == observer]
                places = [row["content"] for row in known if "lives in" in row["content"]]
                return 200, {"content": places[-1] if places else "I do not know."}
        return 200, {}

    def _conclude(self, held, rows):
        for row in rows:
            held["conclusions"].append(conclusion(f"c{len(held['conclusions'])}", "") | row)


@pytest.fixture
def replay(cli, tmp_path):
    def run(honcho, export, *options):
        (scenario := tmp_path / "town.yaml").write_text(yaml.safe_dump(SCENARIO), encoding="utf-8")
        with json_server(honcho) as (address, requests):
            target = ("--answerer", "honcho", "--service", address)
            done = cli("eval", scenario, "--export", export, *target, "--json", *options)
        assert honcho.workspaces == {}
        return done, requests

    return run


def test_a_scratch_workspace_is_told_and_its_assistant_is_asked(replay):
    done, requests = replay(Honcho(), TWO_OBSERVERS)
    [result] = json.loads(done.stdout)
    assert (result["memory"], result["verdict"]) == ("stale", "failed")
    arms = result["probes"][0]["arms"]
    assert [arms[arm]["right"] for arm in ("before", "after", "ideal")] == [0, 1, 1]
    routes = [request["path"].split("/", 4)[3:] for request in requests]
    assert all(route[0].startswith("memlens-scratch-") for route in routes if route)
    assert {route[1] for route in routes if "chat" in str(route)} == {"peers/nova/chat"}
    assert any(r["method"] == "PUT" and "nova/card?target=odile" in r["path"] for r in requests)


def test_a_correction_that_waits_for_its_batch_is_inconclusive_and_secrets_stay_here(
    replay, folder
):
    export = folder(workspace(said("ada", "nova", content="My password is Tr0ub4dor-77x")))
    done, requests = replay(Honcho(has_worker=False), export, "--timeout", "1")
    assert json.loads(done.stdout)[0]["verdict"] == "inconclusive"
    assert "DERIVER_FLUSH_ENABLED" in done.stdout
    sent = json.dumps([request["body"] for request in requests])
    assert ("My password is" in sent, "Tr0ub4dor" in sent) == (True, False)


def test_nothing_is_sent_while_the_person_is_unknown(replay, folder):
    done, requests = replay(Honcho(), folder(workspace([])))
    assert ("which peer is you" in done.stderr, requests) == (True, [])
