"""Passing notes, junk, repeats and rival statements, found by the models."""

import pytest
from memlens.loaders.openclaw import stock

from memlens.fixing.tidying.proposals import propose
from tests.support.helpers import column, flagged

pytestmark = [pytest.mark.model, pytest.mark.usefixtures("models")]

WORKSPACE = {"SOUL.md": "Be plain.", "AGENTS.md": "Read the notes.", "IDENTITY.md": "- Name: Wren"}


def items(*lines):
    return "".join(f"- {line}\n" for line in lines)


def records(*texts):
    rows = [{"id": str(n), "memory": t, "user_id": "ada", "hash": "h"} for n, t in enumerate(texts)]
    return {"memories.json": {"results": rows}}


def cards(snapshot, rule):
    query = "SELECT count(*) FROM findings WHERE rule = ? GROUP BY card ORDER BY 1"
    return column(snapshot, query, rule)


def test_readings_and_logs_that_always_load_share_a_card(load):
    readings = [
        "Photo library still syncing, 61% done",
        "Disk on quince: 88% used",
        "3 jobs queued",
    ]
    log = [
        "Patched the exporter and pushed commit 4be19c2",
        "Restarted the worker and re-ran the failed batch",
        "Deployed the fix to staging at 16:40",
    ]
    lasting = ["Alert Ada when a disk is over 85% full.", "The photo library lives on quince."]
    memory = (
        f"## Servers\n{items(*lasting)}## Status 2026-02-03\n{items(*readings)}"
        f"## Work on 2026-02-04\n{items(*log)}"
    )
    note = {"memory/2026-05-01.md": items("Disk on quince: 91% used", "Ada took up rowing.")}
    snapshot = load(WORKSPACE | note | {"MEMORY.md": memory})
    assert flagged(snapshot, "transient") == readings + log
    assert cards(snapshot, "transient") == [6]


def test_a_status_of_the_last_days_may_still_hold(load):
    memory = "## Status 2026-04-30\n" + items(
        "Import still running", "Disk at 88%", "3 jobs queued"
    )
    snapshot = load(WORKSPACE | {"MEMORY.md": memory, "memory/2026-05-01.md": "- Ada rows."})
    assert flagged(snapshot, "transient") == []


@pytest.mark.parametrize("analysis", ["models", "words"])
def test_tomorrow_with_no_date_never_passes(load, monkeypatch, analysis):
    monkeypatch.setenv("MEMLENS_ANALYSIS", analysis)
    adrift = ["Ada flies to Porto tomorrow.", "The plumber's appointment is next Thursday."]
    others = ["Always end the briefing with what is due tomorrow.", "Ada keeps bees."]
    snapshot = load(WORKSPACE | {"MEMORY.md": items(*adrift, *others)})
    assert flagged(snapshot, "transient") == adrift


def test_an_empty_heading_is_found_and_a_parent_heading_is_not(load):
    memory = "## People\n### Ada\n- Keeps bees.\n## Travel\n\n## Food\n- Likes figs.\n"
    assert flagged(load(WORKSPACE | {"MEMORY.md": memory}), "transient") == ["## Travel"]


@pytest.mark.parametrize(
    ("text", "debris"),
    [
        ("- Use tabs.\n\n(other sections unchanged)\n", ["(other sections unchanged)"]),
        (
            "- Use tabs.\n<!-- rest of the file as before -->\n",
            ["<!-- rest of the file as before -->"],
        ),
        (
            "<<<<<<< ours\n- Use tabs.\n=======\n- Log in JSON.\n>>>>>>> theirs\n",
            ["<<<<<<< ours", "=======", ">>>>>>> theirs"],
        ),
        ("Rules\n=======\n\nNever write this:\n\n```\n... rest unchanged\n```\n", []),
    ],
)
def test_what_an_edit_left_in_instructions_is_junk(load, text, debris):
    assert flagged(load({"CLAUDE.md": text}), "junk") == debris


def test_prompt_text_commands_and_chat_are_junk_in_a_service(load):
    junk = [
        "Return the extracted facts as a JSON list under the key 'facts'.",
        "docker compose up -d && docker ps",
        "ok let me check that real quick",
    ]
    kept = ["Vegetarian", "Prefers JSON to YAML for settings", "Deploys with Docker Compose"]
    assert flagged(load(records(*junk, *kept)), "junk") == junk


def test_a_record_that_is_part_log_and_part_debris_is_junk(load):
    junk = ["Heartbeat check ran and found nothing to report"]
    assert flagged(load(records(*junk, "Ada rows on Sundays")), "junk") == junk


def test_an_index_line_that_names_a_topic_is_not_passing(load):
    line = "- [Release](release.md) — 2026-02-03 cache rework, lazy routes, rollout record\n"
    topic = "---\nname: Release\ntype: project\n---\nRoutes load lazily, as of 2026-05-01."
    snapshot = load({"memory/MEMORY.md": line, "memory/release.md": topic})
    assert flagged(snapshot, "transient") == []


def test_repeated_records_are_one_card_that_names_the_copy_to_keep(load):
    wordings = [
        "User rows at the city club on Sundays",
        "Goes rowing at the city club every Sunday",
    ]
    snapshot = load(records(*[wordings[0]] * 5, wordings[1], "User swims on Sundays"))
    assert cards(snapshot, "duplicate") == [6]
    query = (
        "SELECT DISTINCT text FROM findings JOIN claims ON related = id WHERE rule = 'duplicate'"
    )
    assert column(snapshot, query) == [wordings[1]]


def test_many_repeats_between_memory_and_instructions_are_one_card(load):
    rules = items(
        "Quote every price in euros.",
        "Send invoices on the first Monday.",
        "Ask before emailing a customer.",
        "Keep receipts in the green folder.",
    )
    snapshot = load(WORKSPACE | {"AGENTS.md": rules, "MEMORY.md": rules + "- Ada keeps bees.\n"})
    assert cards(snapshot, "duplicate") == [8]
    kept = "SELECT DISTINCT related, path FROM findings JOIN claims ON related = id"
    assert [row["path"] for row in snapshot.rows(kept)] == ["AGENTS.md"] * 4


def test_entries_that_share_a_sentence_overlap_and_tidy_removes_neither(load):
    shared = "The label printer only accepts PNG files at 300 dpi and silently drops anything else."
    entries = [f"Parcels go out on Mondays. {shared}", f"{shared} Stock is counted in June."]
    snapshot = load(
        {"memories/MEMORY.md": "\n§\n".join(entries), "memories/USER.md": "Keeps bees."}
    )
    assert flagged(snapshot, "duplicate") == entries
    assert [proposal.action for proposal in propose(snapshot).proposals] == ["keep"]


@pytest.mark.parametrize(
    "memory",
    [
        "## Ada is allergic to wasps\n\n## Never book flights\n\n## Food\n- Likes figs.\n",
        "## Replies that approve a payment\n- OK\n- Sounds good\n",
        "When a check finds nothing, reply with:\n- HEARTBEAT_OK\n",
        "## Release\n1. Run the whole test suite\n2. Tag it\n3. Run the whole test suite\n",
        "- [x] Renew the boat licence.\n- [ ] Renew the boat licence.\n",
        "Ada is older.\n- Allergic to sesame.\n\nBo is younger.\n- Allergic to sesame.\n",
    ],
)
def test_what_its_place_gives_a_meaning_is_no_clutter(load, memory):
    snapshot = load(WORKSPACE | {"MEMORY.md": memory})
    assert flagged(snapshot, "junk") == flagged(snapshot, "duplicate") == []
    assert not [text for text in flagged(snapshot, "transient") if text.startswith("#")]


def test_a_life_event_in_a_service_is_no_junk(load):
    events = ["Paid off the car loan", "Finished a pottery course and enjoyed it"]
    assert flagged(load(records(*events)), "junk") == []


@pytest.mark.parametrize(("name", "conflicts"), [("Ada", [2]), ("Tom", [])])
def test_two_agents_profiles_conflict_only_on_one_person(load, name, conflicts):
    ours = {"USER.md": items("Name: Ada", "Lives in Leeds", "Always answer briefly.")}
    theirs = {"USER.md": items(f"Name: {name}", "Lives in Turin", "Always answer at length.")}
    other = {f"scout/{path}": text for path, text in (WORKSPACE | theirs).items()}
    assert cards(load(WORKSPACE | ours | other), "conflict") == conflicts


def test_the_later_of_two_dated_sections_is_the_likelier(load):
    memory = (
        "# Upgrade 2026-03-09\n- The shop's database is Postgres 16.2\n"
        "# Audit 2026-01-12\n- Confirmed the shop's database is Postgres 14.7\n"
    )
    snapshot = load(WORKSPACE | {"MEMORY.md": memory})
    query = "SELECT DISTINCT text FROM findings JOIN claims ON related = id WHERE rule = 'conflict'"
    assert column(snapshot, query) == ["The shop's database is Postgres 16.2"]


def test_an_index_line_can_fall_behind_its_topic(load):
    folder = "projects/-home-ada-shop/memory"
    snapshot = load(
        {
            f"{folder}/MEMORY.md": "- [Search](search.md) — the search rewrite is not merged yet\n",
            f"{folder}/search.md": "---\nname: Search\ntype: project\n---\n"
            "The search rewrite is merged.\n",
        }
    )
    assert cards(snapshot, "conflict") == [2]


def test_a_stock_line_is_read_under_its_label(load, monkeypatch):
    template = "**Do these without asking:**\n\n- Delete old log files\n- Tidy the notes\n"
    monkeypatch.setattr(stock, "_known", lambda: stock.fingerprints("AGENTS.md", template))
    own = ["Never delete log files unless Ada says so first.", "Tidy the notes every Friday."]
    snapshot = load(WORKSPACE | {"AGENTS.md": template, "MEMORY.md": items(*own)})
    assert flagged(snapshot, "conflict") == own[:1]
