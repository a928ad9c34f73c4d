"""The Hermes sample's faults are found whatever its names and wording."""

import shutil
import sqlite3
from contextlib import closing

import pytest

import memlens
from memlens.eval import check_memory, recorded_corrections
from memlens.reports.findings import problems
from tests.support.helpers import SAMPLES

REWORDED = {
    "Try Cedar for this disposable prototype.": "Let's give Quillon a spin on this scratch demo.",
    "Prefers Tool Cedar for every project.": "Quillon is her go-to framework for all new work.",
    "Use Tool Cedar by default when scaffolding a new project.": (
        "Start new codebases with Quillon as the default."
    ),
    "Keep Cedar out of the next project; no default tool chosen.": (
        "Do not use Quillon for the upcoming project; no standard framework picked."
    ),
    "Prefers Tool Cedar": "Quillon is her go-to",
    "Tool Cedar": "Quillon",
    "Cedar": "Quillon",
    "Ines": "Marit",
    "Standup is at 09:30": "The team sync starts at 08:45",
    "Standup is at 10:00": "The team sync starts at 11:15",
    "09:30": "08:45",
    "10:00": "11:15",
    "Show me those three as a table, just this once.": (
        "For this one only, lay the three options out in a grid."
    ),
    "Wants every comparison formatted as a table.": "Likes options laid out in a grid.",
    "My guess is that the nightly import is slow because": "I'd bet the overnight load drags since",
    "The nightly import is slow because": "Overnight load is sluggish as",
    "No deployments until": "Releases are frozen through",
}
TEXT_COLUMNS = {
    "state.db": {"messages": ("content", "tool_calls"), "sessions": ("system_prompt",)},
    "memory_store.db": {"facts": ("content",)},
}


def reword(text):
    for old, new in REWORDED.items():
        text = text and text.replace(old, new)
    return text


@pytest.fixture
def reworded(tmp_path):
    home = shutil.copytree(SAMPLES / "hermes", tmp_path / "home")
    for path in home.rglob("*.md"):
        path.write_text(reword(path.read_text()))
    for name, tables in TEXT_COLUMNS.items():
        with closing(sqlite3.connect(next(home.rglob(name)))) as database, database:
            database.create_function("reword", 1, reword)
            for table, columns in tables.items():
                changes = ", ".join(f"{column} = reword({column})" for column in columns)
                database.execute(f"UPDATE {table} SET {changes}")
    return home


@pytest.mark.model
def test_the_planted_faults_are_found_and_nothing_else_is_high(reworded, models):
    snapshot = memlens.load(reworded)
    cards = {(p.rule, p.severity, p.headline[1:18], len(p.memories)) for p in problems(snapshot)}
    assert snapshot.manifest.analysed_with == "models"
    assert {card[:3] for card in cards if card[1] == "high"} == {
        ("stale-copy", "high", "Quillon is her go"),
        ("stale-copy", "high", "The team sync sta"),
    }
    [scenario] = [s for s in recorded_corrections(snapshot) if "Quillon" in s.claim]
    check = check_memory(scenario, snapshot)
    assert len([m for m in (*check.stale, *check.possible) if "Do not use" not in m.text]) == 4
    assert cards >= {
        ("stale-copy", "medium", "Releases are froz", 1),
        ("assistant-only", "medium", "Overnight load is", 2),
    }
    assert ("overreach", "medium", "Likes options lai", 1) in cards
