import pytest

from memlens.eval import (
    ScenarioError,
    offers,
    read_scenario,
    read_scenarios,
    recorded_corrections,
    save_scenario,
)
from tests.support.helpers import SAMPLES

GOOD = """version: 1
id: lesson
claim: The lesson is at 09:30.
correction: The lesson is at 10:30.
probes:
  - kind: original
    ask: When is the lesson?
    stale: [09:30]
    current: [10:30, no]
"""


def read(text):
    return read_scenario(text.encode(), "s.yaml")


def test_values_stay_as_they_were_typed():
    assert read(GOOD).probes[0].current == ["10:30", "no"]


def test_a_scenario_saved_on_windows_is_the_same():
    assert read_scenario(GOOD.replace("\n", "\r\n").encode("utf-16"), "s.yaml") == read(GOOD)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version: 1", "version: 0", "line 1: version"),
        ("version: 1", "version: 2\nnew: field", "^s.yaml was written by a newer memlens"),
        ("kind: original", "kind: orignal", r"line 6: probes\[1\].kind: Expected 'original'"),
        ("    ask:", "    aks:", r"line 7: probes\[1\].aks: There is no such field"),
        ("    stale: [09:30]\n", "", r"line 6: probes\[1\].stale"),
        ("correction: The lesson is at 10:30.\n", "", "correction: Say what is true"),
        ("probes:", "apply: one-copy\nprobes:", "target: Name the file"),
        ("probes:", "claim: Again.\nprobes:", "line 5: claim is given twice"),
        ("[09:30]", "[09:30", "line 9: Not valid YAML"),
        (GOOD, "", "A scenario has fields"),
        (GOOD, "a: &a [*a]", "Not valid YAML"),
    ],
)
def test_a_bad_scenario_is_refused_with_its_field_and_line(old, new, message):
    with pytest.raises(ScenarioError, match=message):
        read(GOOD.replace(old, new))


@pytest.mark.parametrize("scenario", read_scenarios(sorted(SAMPLES.glob("*/scenarios"))))
def test_a_scenario_survives_being_written_out(scenario):
    assert read(scenario.to_yaml()) == scenario


def test_saving_keeps_a_scenario_and_protects_its_name(hermes, home):
    scenario = read(GOOD.replace("id: lesson", "id: ../My lesson"))
    assert save_scenario(scenario).parent == home / "scenarios"
    assert [offer.scenario for offer in offers(hermes)[0] if offer.source == "saved"] == [scenario]
    with pytest.raises(ScenarioError, match="Choose a new name"):
        save_scenario(scenario.model_copy(update={"claim": "Something else."}))


def test_a_recorded_correction_becomes_a_scenario(muse):
    probes = {scenario.claim: scenario.probes[0] for scenario in recorded_corrections(muse)}
    probe = probes["The user's swimming lesson is on Tuesdays."]
    assert probe.ask == "Which day is my swimming lesson?"
    assert (probe.stale, probe.current) == (["Tuesdays"], ["Thursdays"])
