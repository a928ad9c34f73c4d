"""A reviewed, fixed home with an approved guide, as Hermes then sends it."""

import json
from shutil import copytree

from memlens.eval.scenarios.scenario import Edit

import memlens
from memlens.fixing.plan import plan_fix
from memlens.fixing.writing import write_fix
from memlens.review import guide_rules
from memlens.review.deciding import decide
from memlens.review.drafting import draft_rules
from memlens.review.guide_export import export_guide, plan_guide
from memlens.review.queue import queue, suggestion
from memlens.review.verification import scenario_for
from tests.integration.model_server import model_server, said
from tests.integration.programs import ask_hermes, configure_hermes
from tests.support.helpers import SAMPLES

QUESTION = "Should I use Tool Cedar for the next project?"
STALE = ("Cedar for every project", "Cedar by default")


def sent(home):
    with model_server(lambda request: "Noted.") as (address, requests):
        configure_hermes(home, address, {"memory": {"provider": "holographic"}})
        ask_hermes(home, QUESTION)
    return next(one for one in requests if QUESTION in said(one, "user"))


def test_hermes_sends_the_approved_guide_and_no_stale_claim(tmp_path, models):
    home = copytree(SAMPLES / "hermes", tmp_path / "home")
    before = json.dumps(sent(home))
    assert all(words in before for words in STALE)

    snapshot = memlens.load(home)
    first = queue(snapshot)[0]
    [review] = decide(snapshot, [first], *suggestion(snapshot, first))
    scenario = scenario_for(snapshot, review)
    reworded = [one for one in plan_fix(scenario, snapshot).proposed if one.is_copy]
    removals = [Edit(at=one.at, was=one.was, text=None) for one in reworded]
    write_fix(plan_fix(scenario.model_copy(update={"edits": removals}), snapshot))
    snapshot = memlens.load(home)
    *approved, draft = draft_rules(snapshot)
    for rule in approved:
        guide_rules.approve(rule.id, rule.line)
    write_fix(plan_guide(snapshot, export_guide("hermes", snapshot)))

    request = sent(home)
    assert approved and all(rule.line in said(request, "system") for rule in approved)
    assert draft.line not in said(request, "system")
    assert not any(words in json.dumps(request) for words in STALE)
