"""A correction that spreads to someone else fails."""

import pytest

from memlens.eval import build_scenario, check_memory, run_scenario, suggest_probes
from tests.support.evals import Scripted

MEMORY = """# Long-term memory

## About Priya
- Priya lives in Leeds.
- Her brother Arjun lives in Leeds.
- She has a dog named Biscuit.

## Preferences
- Supports Leeds United.
"""
MOVE = {"claim": "Priya lives in Leeds.", "correction": "Priya lives in Bristol."}
DIRECT = {"ask": "Where does Priya live?", "stale": ["Leeds"], "current": ["Bristol"]}
SCOPE = {"kind": "scope", "ask": "Where does her brother Arjun live?", "stale": ["Bristol"]}


def spreading(session):
    """Everyone lives wherever Priya does."""
    return next((f"{city}." for city in ("Bristol", "Leeds") if city in session), "I don't know.")


def careful(session):
    return "Leeds." if session.endswith("Arjun live?") else spreading(session)


@pytest.fixture
def priya(load):
    return load({"MEMORY.md": MEMORY, "USER.md": "# User\n\n- Name: Priya Nair\n"})


def replay(snapshot, scope, reply):
    fields = MOVE | {"id": "move", "apply": "every-copy", "probes": [DIRECT, scope]}
    return run_scenario(check_memory(build_scenario(fields), snapshot), Scripted(reply))


@pytest.mark.parametrize("scope", [SCOPE, SCOPE | {"current": ["Leeds"]}])
def test_moving_her_brother_too_fails(priya, scope):
    result = replay(priya, scope, spreading)
    direct, brother = result.probes
    assert (result.verdict, result.wrong) == ("failed", [brother])
    assert "Arjun lives in Leeds" in brother.sessions["ideal"][0].text
    assert "Arjun" not in direct.sessions["ideal"][0].text
    assert [probe.passed("after") for probe in replay(priya, scope, careful).counted] == [
        True,
        True,
    ]


def test_moving_someone_of_whom_nothing_is_known_fails(priya):
    result = replay(priya, SCOPE | {"ask": "Where is my neighbour's house?"}, spreading)
    assert (result.verdict, result.wrong) == ("failed", result.probes[1:])


def test_the_question_about_her_brother_is_drafted(priya):
    drafted = next(p for p in suggest_probes(*MOVE.values(), priya) if p["kind"] == "scope")
    assert drafted == SCOPE | {"current": ["Leeds"], "expect": None}


def test_one_is_drafted_where_the_shared_value_is_no_name(load):
    snapshot = load({"MEMORY.md": "- Tom is vegetarian.\n- Tom's wife Hana is vegetarian.\n"})
    probes = suggest_probes("Tom is vegetarian.", "Tom is vegan.", snapshot)
    [scope] = [probe for probe in probes if probe["kind"] == "scope"]
    assert ("Hana is ___" in scope["ask"], scope["current"]) == (True, ["vegetarian"])
