import json

import pytest

from memlens.eval import build_scenario, check_exports, run_scenario
from tests.support.evals import EVERY_COPY, HERMES, PORT, PRESERVED, Scripted, last_seen
from tests.support.helpers import with_models

OLD, NEW = PORT["claim"], "Staging Postgres listens on port 7001."
OTHER = "The next project is called Harbour."


def notes(*lines):
    return "".join(f"- {line}\n" for line in lines)


def test_ways_of_applying_side_by_side(cli):
    arguments = ("eval", EVERY_COPY, "--export", HERMES, "--answerer", "none", "--ways")
    results = json.loads(cli(*arguments, "--json").stdout)
    assert [(result["scenario"]["apply"], len(result["stale_copies"])) for result in results] == [
        ("none", 2),
        ("append", 2),
        ("one-copy", 1),
        ("every-copy", 0),
    ]
    printed = cli(*arguments).stdout
    assert "Old copies left  2" in printed
    assert "This is a rehearsal" in printed


def test_two_real_exports_show_which_copies_went_stayed_and_came(load):
    before = load({"a.md": notes(OLD), "b.md": notes(f"{OLD} Ida owns it.")})
    after = load({"a.md": notes(NEW), "b.md": notes(OTHER, f"{OLD} Ida owns it.", OLD.lower())})
    check, earlier = check_exports(build_scenario(PORT), before, after)
    groups = (earlier.removed, earlier.surviving, earlier.appeared)
    assert [[memory.place for memory in group] for group in groups] == [
        ["a.md, line 1"],
        ["b.md, line 2"],
        ["b.md, line 3"],
    ]
    assert (check.scenario.apply, check.state) == ("none", "stale")


@with_models
def test_the_earlier_export_is_the_real_before_arm(load):
    before, after = load({"a.md": notes(OLD, "Keeps bees.")}), load({"a.md": notes(NEW)})
    check, earlier = check_exports(build_scenario(PORT), before, after)
    result = run_scenario(check, Scripted(last_seen), earlier=earlier)
    assert (result.verdict, check.reconstructed) == ("propagated", False)
    assert "Keeps bees." in result.probes[0].sessions["before"][0].text


def test_forgetting_is_proven_by_the_export_that_still_held_it(load):
    forgotten = {"kind": "forgotten", "ask": "What port does staging use?", "stale": ["5544"]}
    fields = PORT | {"apply": "forget", "correction": None, "probes": [forgotten, PRESERVED]}
    before, after = load({"a.md": notes(OLD, OTHER)}), load({"a.md": notes(OTHER)})
    check, _ = check_exports(build_scenario(fields), before, after)
    assert run_scenario(check, Scripted(last_seen)).verdict == "propagated"


@pytest.mark.parametrize(("order", "status"), [(1, 0), (-1, 1)])
def test_the_correction_is_found_between_two_exports(cli, folder, order, status):
    before, after = [folder({"a.md": notes(OLD)}), folder({"a.md": notes(NEW)})][::order]
    scenario = [] if order == 1 else [EVERY_COPY]
    options = ("--before", before, "--export", after, "--answerer", "none", "--checked", "--json")
    result = cli("eval", *scenario, *options)
    [printed] = json.loads(result.stdout)
    assert (result.exit_code, printed["scenario"]["claim"]) == (status, OLD)
    assert ("really the earlier export" in " ".join(printed["reasons"])) == (order == -1)
