"""Runs `memlens eval` on a live target, and checks the promises that every run makes."""

import json

import yaml

from memlens.vendor.live.scratch import leftovers
from tests.integration.live.scripts import SCENARIO
from tests.integration.model_server import MODEL


def replay(cli, folder, target, *options, server=None, **changes):
    scenario = folder / "scenario.yaml"
    scenario.write_text(yaml.safe_dump(SCENARIO | changes))
    model = ("--base-url", server, "--model", MODEL) if server else ()
    done = cli("eval", scenario, "--answerer", target, "--json", *model, *options)
    assert done.exit_code != 2, done.stderr
    [result] = json.loads(done.stdout)
    assert result["live"]["source_before"] == result["live"]["source_after"]
    assert leftovers() == []
    return result


def grades(result):
    return {answer["arm"]: answer["grade"] or answer["error"] for answer in result["answers"]}


def outcome(result):
    return result["memory"], result["verdict"], result["stopped_at"]


def stale_views(result):
    return sorted(copy["view"] for copy in result["stale_copies"])


def given(result, arm):
    return "\n".join(turn["text"] for turn in result["probes"][0]["sessions"][arm])


PROVEN = {"before": "stale", "after": "current", "ideal": "current", "history": "current"}
