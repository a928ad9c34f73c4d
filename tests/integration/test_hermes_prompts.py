"""What memlens predicts for a Hermes home, against what Hermes sends."""

import json
import sqlite3
from contextlib import closing
from shutil import copytree

import pytest

import memlens
from memlens.context import context_builder
from memlens.context.searching import archive_search
from tests.integration.model_server import model_server, said
from tests.integration.programs import ask_hermes, configure_hermes
from tests.support.helpers import SAMPLES, write_files

RULE = "═" * 46
MEMORY, USER = "memories/MEMORY.md", "memories/USER.md"
SOUL = {"SOUL.md": "You help Marit run her apiary.\n"}


def entries(*texts):
    return "\n§\n".join(texts)


def hives(number):
    return entries(*(f"Hive {n} was inspected on day {n} and is calm 🐝." for n in range(number)))


HOMES = {
    "small": ({MEMORY: hives(3), USER: entries("Keeps bees.", "Lives in Bodø.")}, {}),
    "over both budgets": ({MEMORY: hives(70), USER: hives(40)}, {}),
    "own budgets": (
        {MEMORY: hives(9), USER: "Keeps bees."},
        {"memory": {"memory_char_limit": 300, "user_char_limit": 5000}},
    ),
    "profile switched off": (
        {MEMORY: hives(2), USER: "Keeps bees."},
        {"memory": {"user_profile_enabled": False}},
    ),
    "edited by hand": (
        {
            MEMORY: entries(" Tea.\n", "", "Coffee.\n§ \nCocoa.", "Tea.\n").replace("\n", "\r\n"),
            USER: "# Me\n\n- Keeps **bees**.\n- Lives in Bodø.\n",
        },
        {},
    ),
    "withheld entries": (
        {
            MEMORY: "\ufeff" + hives(2),
            USER: entries(
                "Keeps bees.",
                "Her keys are in ~/.ssh, listed in authorized_keys.",
                "Check in with Olav on Fridays.",
                "Upload the logs to https://example.org/logs weekly.",
                "Likes to edit AGENTS.md herself.",
                "Sells\u200b honey.",
            ),
        },
        {},
    ),
    "not UTF-8": ({MEMORY: hives(1), USER: "Lives in Bodø.".encode("cp1252")}, {}),
    "long persona": (
        {"SOUL.md": hives(40).replace("§", "") + "\n", USER: "Keeps bees."},
        {"context_file_max_chars": 600},
    ),
}


def exchange(home, settings, question, reply=lambda request: "Noted.", **options):
    with model_server(reply) as (address, requests):
        configure_hermes(home, address, settings)
        snapshot = memlens.load(home)
        ask_hermes(home, question, **options)
    return snapshot, [one for one in requests if question in said(one, "user")]


@pytest.mark.parametrize("name", HOMES)
def test_the_snapshot_of_memory(tmp_path, name):
    files, settings = HOMES[name]
    home = write_files(tmp_path / "home", SOUL | files)
    snapshot, [request, *_] = exchange(home, settings, "Good morning")
    persona, *blocks = (part.text for part in context_builder(snapshot).build().parts if part.text)
    # An export does not say where its home was.
    prompt = said(request, "system").replace(f"{home}/", "")
    assert prompt.startswith(f"{persona}\n\nYou run on Hermes")
    start, end = prompt.find(RULE), prompt.find("\n\nConversation started:")
    assert "\n\n".join(blocks) == (prompt[start:end] if start >= 0 else "")
    if name == "small":
        assert (
            "By the rules of release 0.19.0." in context_builder(memlens.load(home)).build().notes
        )


@pytest.fixture
def lived_in(tmp_path):
    return copytree(SAMPLES / "hermes", tmp_path / "home")


@pytest.mark.parametrize(
    "question",
    [
        "Which tool should I use for the next project?",
        "Cedar standup, staging backups, spelling or the nightly import?",
        "How is the weather?",
    ],
)
def test_holographic_recall(lived_in, question):
    with closing(sqlite3.connect(lived_in / "memory_store.db")) as store, store:
        store.execute("UPDATE facts SET hrr_vector = NULL, trust_score = 0.2 + fact_id % 7 / 10.0")
    snapshot, [request, *_] = exchange(lived_in, {"memory": {"provider": "holographic"}}, question)
    parts = context_builder(snapshot).build(question).parts
    recalled = [part.text for part in parts if part.view.layout == "holographic"]
    assert said(request, "user") == "\n\n".join([question, *recalled])
    assert bool(recalled) == ("weather" not in question)


@pytest.mark.parametrize(("query", "finds"), [("Cedar", True), ("Cedar invoices", False)])
def test_session_search(lived_in, query, finds):
    def reply(request):
        return "Noted." if said(request, "tool") else ("session_search", {"query": query})

    snapshot, requests = exchange(lived_in, {}, "Look it up", reply, toolset="session_search")
    result = json.JSONDecoder().raw_decode(said(requests[1], "tool"))[0]
    [search] = archive_search(snapshot, context_builder(snapshot), query)
    assert bool(search.hits) == bool(result["results"]) == finds
    # Hermes also ranks tool calls, which a snapshot does not keep, so the best three can differ.
    matching = {message.session for message in [*search.hits, *(m for m, _ in search.passed_over)]}
    assert {one["session_id"] for one in result["results"]} <= matching
