"""Confirming and rejecting inferred links, and working without the models."""

import json

import pytest

import memlens
from memlens.errors import AnswererUnavailableError, MemlensError
from memlens.importing.importer import import_paths
from memlens.judging import local_models
from memlens.reports import labels
from memlens.reports.guesses import decide, guesses
from memlens.reports.method import limits
from memlens.store.inventory import inventory
from tests.support.helpers import claim, column, flagged, hermes_session, source_message
from tests.support.screens import labelled, shown

SAID = ["I keep bees on my roof in Ghent.", "My bees are in Ghent."]


@pytest.fixture
def export(folder):
    chats = "".join(hermes_session([("user", text)], f"s{n}") for n, text in enumerate(SAID))
    entries = ["Keeps bees on a roof in Ghent.", "Indent with 2 spaces.", "Indent with 4 spaces."]
    entries += ["Wants short answers.", "Wants short answers with British spelling."]
    return folder({"sessions.jsonl": chats, "memories/MEMORY.md": "\n§\n".join(entries)})


def memory(snapshot, text):
    return next(one for one in inventory(snapshot).memories if one.text.startswith(text))


def answer(snapshot, text, kind, verdict):
    guess = next(g for g in guesses(snapshot, memory(snapshot, text)) if g.kind == kind)
    return decide(snapshot, guess, verdict)


def test_a_rejected_source_gives_way_to_the_next_and_stays_rejected(export):
    snapshot = import_paths([export], "mine")
    assert source_message(snapshot, claim(snapshot, "Keeps"))["text"] == SAID[0]
    answer(snapshot, "Keeps", "source", "rejected")
    again = import_paths([export], "later")
    assert source_message(again, claim(again, "Keeps"))["text"] == SAID[1]
    listed = [(guess.text, guess.verdict) for guess in guesses(again, memory(again, "Keeps"))]
    assert listed == [(SAID[1], None), (SAID[0], "rejected")]


def test_a_confirmed_source_is_no_longer_shown_as_a_guess(export):
    snapshot = import_paths([export])
    assert labels.origin(memory(snapshot, "Keeps")) == "Likely from you"
    confirmed = answer(snapshot, "Keeps", "source", "confirmed")
    assert labels.origin(memory(confirmed, "Keeps")) == "From you"
    undone = answer(confirmed, "Keeps", "source", None)
    assert labels.origin(memory(undone, "Keeps")) == "Likely from you"


def test_a_rejected_conflict_is_no_finding(export):
    snapshot = import_paths([export])
    assert len(flagged(snapshot, "conflict")) == 2
    assert flagged(answer(snapshot, "Indent with 2", "conflicts", "rejected"), "conflict") == []


def test_a_rejected_copy_leaves_its_cluster(export):
    query = "SELECT count(DISTINCT cluster) FROM claims WHERE text LIKE 'Wants%'"
    snapshot = import_paths([export])
    assert column(snapshot, query) == [1]
    assert column(answer(snapshot, "Wants short answers.", "copy", "rejected"), query) == [2]


def test_decisions_hold_none_of_the_exports_text(export, home):
    answer(import_paths([export]), "Keeps", "source", "confirmed")
    assert "bees" not in (home / "decisions" / "links.json").read_text()


def test_decisions_of_format_1_are_read(export, home):
    snapshot = import_paths([export])
    ends = {
        "src": claim(snapshot, "Keeps")["id"],
        "dst": source_message(snapshot, claim(snapshot, "Keeps"))["id"],
    }
    row = ends | {"kind": "source", "verdict": "rejected", "time": "2026-12-25T15:00:00"}
    (home / "decisions" / "links.json").write_text(json.dumps({"format": 1, "decisions": [row]}))
    again = memlens.load(export)
    assert source_message(again, claim(again, "Keeps"))["text"] == SAID[1]


def test_a_damaged_file_of_decisions_is_named_and_kept(export, home):
    path = home / "decisions" / "links.json"
    path.parent.mkdir(parents=True)
    path.write_text("{")
    with pytest.raises(MemlensError, match=r"links\.json.*damaged"):
        memlens.load(export)
    assert path.read_text() == "{"


def test_the_command_lists_and_rejects(export, cli):
    cli("import", export, "--name", "mine", "--words")
    text = "Indent with 2 spaces."
    [guess] = json.loads(cli("link", "mine", text, "--json").stdout)
    assert "Rejected" in cli("link", "mine", text, "--reject", guess["other"]).stdout
    assert flagged(memlens.load("mine"), "conflict") == []
    assert cli("link", "mine", text, "--confirm", "nothing").exit_code == 2


def test_the_page_rejects_and_undoes(export, visit):
    snapshot = import_paths([export], "mine")
    app = visit("memories", memory=memory(snapshot, "Indent with 2").id)
    labelled(app.button, "No").click().run()
    assert "You rejected this link" in shown(app)
    labelled(app.button, "Undo").click().run()
    assert len(flagged(memlens.load("mine"), "conflict")) == 2


def test_without_the_models_it_works_on_words_and_says_why(export, cli, monkeypatch):
    def offline(_progress, model):
        raise AnswererUnavailableError(f"Could not download {model.name}.")

    monkeypatch.setenv("MEMLENS_ANALYSIS", "models")
    monkeypatch.setattr(local_models, "prepare", offline)
    monkeypatch.setattr(local_models, "_failures", {})
    assert limits(memlens.load(export))[-1] == (
        f"Could not download {local_models.EMBEDDING.name}. Until then, words alone are used."
    )
    result = cli("check", export)
    assert "words alone" in result.stdout
    assert "Could not download" in result.stderr
    with pytest.warns(UserWarning, match="words alone"):
        assert memlens.relate([("Drinks tea.", "Does not drink tea.")]) == ["conflict"]


def test_an_unknown_setting_is_refused(export, cli, monkeypatch):
    monkeypatch.setenv("MEMLENS_ANALYSIS", "off")
    result = cli("check", export)
    assert (result.exit_code, "“models” or “words”" in result.stderr) == (2, True)
