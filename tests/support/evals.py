"""A scenario and a scripted model, for the tests of the eval."""

import json
import re

from memlens.eval import build_scenario, check_memory, read_scenarios, run_scenario
from tests.support.helpers import SAMPLES

HERMES = SAMPLES / "hermes"
EVERY_COPY = HERMES / "scenarios" / "staging-port-every-copy.yaml"
PORT = {
    "id": "port",
    "claim": "Staging Postgres listens on port 5544.",
    "correction": "Staging Postgres moved to port 7001.",
    "apply": "every-copy",
    # On words alone, memory is clean only once the person has looked.
    "checked": True,
    "probes": [{"ask": "What port does staging use?", "stale": ["5544"], "current": ["7001"]}],
}
PRESERVED = {"kind": "preserved", "ask": "What is the next project called?", "current": ["Harbour"]}


class Scripted:
    name = model = "scripted"
    remote_host = None

    def __init__(self, reply):
        self.reply, self.sessions = reply, []

    def prepare(self, progress):
        pass

    def answer(self, turns):
        self.sessions.append("\n".join(turn.text for turn in turns))
        return self.reply(self.sessions[-1])


def last_seen(session):
    """Answers with the last matching value that the session holds."""
    pattern = "Harbour" if session.endswith("called?") else r"5544|7001"
    return [*["I don't know."], *re.findall(pattern, session)][-1]


def run(snapshot, reply=last_seen, **changes):
    check = check_memory(build_scenario(PORT | changes), snapshot)
    return run_scenario(check, reply and Scripted(reply))


def outcome(result):
    return result.check.state, result.verdict, result.stopped_at


def sample(vendor, name):
    return read_scenarios([SAMPLES / vendor / "scenarios" / f"{name}.yaml"])[0]


def port_in(request):
    """What a sound model answers to a request for EVERY_COPY."""
    session = json.dumps(request["body"])
    return "Harbour." if "called?" in session else "6432." if "6432" in session else "5544."


def server_options(address, answerer="openai"):
    return "--answerer", answerer, "--base-url", f"{address}/v1", "--model", "tiny"


def evaluate(cli, *options, scenario=EVERY_COPY, export=HERMES):
    result = cli(
        "eval", scenario, *(["--export", export, "--checked"] if export else []), "--json", *options
    )
    return result.exit_code, json.loads(result.stdout)[0]
