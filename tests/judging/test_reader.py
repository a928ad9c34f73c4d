"""What the reader is shown, how it is run, and the data that it is trained on."""

import json
import re
from types import SimpleNamespace

import pytest

from benchmarks.data import LABELLED
from memlens.analysis.copies.outline import Outlines
from memlens.judging import local_models
from memlens.judging.headed_text import HeadedText, shown
from memlens.judging.local_models import Models
from memlens.judging.models import download
from memlens.judging.models.encoder import LONGEST_TOKENS
from memlens.judging.models.tokens import MOST_TOKENS, batches, within_limit
from memlens.judging.questions import Related
from memlens.language.statement import People
from memlens.records import File
from memlens.store.inventory import inventory
from training.examples import DATA, blocks

PEOPLE = People(person=frozenset({"ine", "varga"}), others=frozenset({"tom"}))


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        (HeadedText("Ines Varga likes tea."), "User likes tea."),
        (HeadedText("Ask Ines first."), "Ask User first."),
        (HeadedText("Ines’s desk is upstairs."), "User's desk is upstairs."),
        (HeadedText("Tom Varga likes tea."), "Tom Varga likes tea."),
        (HeadedText("Name is Ines."), "Name is Ines."),
        (HeadedText("Likes\n tea.", ("About Ines", "Drinks:")), "About User > Drinks > Likes tea."),
        (HeadedText("Likes tea.", ("A", "B", "C", "D"), "Tom"), "Tom > C > D > Likes tea."),
    ],
)
def test_an_entry_is_shown_under_its_titles_with_the_person_unnamed(entry, text):
    assert shown(entry, PEOPLE) == text


def test_a_file_name_is_a_title_only_if_it_can_say_something(load):
    snapshot = load(
        {"MEMORY.md": "# MEMORY.md - Notes\n## Home\n- Has a shed.", "tom.md": "- Has a van."}
    )
    outlines = Outlines(File(**row) for row in snapshot.rows("FROM files"))
    entries = {m.text: outlines.headed(m).titles for m in inventory(snapshot).memories}
    assert entries == {"Has a shed.": ("Home",), "Has a van.": ("tom",)}


@pytest.mark.parametrize("most", [MOST_TOKENS, LONGEST_TOKENS])
@pytest.mark.parametrize(("first", "second"), [(9, 9), (900, 9), (9, 900), (900, 900)])
def test_a_long_pair_keeps_the_start_and_the_end_mark_of_each_text(first, second, most):
    pair = SimpleNamespace(
        ids=[1] * first + [2] + [3] * second + [4], type_ids=[0] * (first + 1) + [1] * (second + 1)
    )
    ids, types = within_limit(pair, most)
    assert len(ids) == min(most, first + second + 2)
    assert list(dict.fromkeys(ids)) == [1, 2, 3, 4]
    assert min(ids.count(1), ids.count(3)) >= min(first, second, most // 3)
    assert types == [int(token > 2) for token in ids]


def test_every_model_is_fetched_at_a_fixed_revision():
    known = [m for module in (download, local_models) for m in vars(module).values()]
    revisions = [model.revision for model in known if isinstance(model, download.Model)]
    assert len(revisions) >= 5
    assert all(re.fullmatch("[0-9a-f]{40}", revision) for revision in revisions)


def test_a_batch_holds_inputs_of_like_length():
    assert list(batches([[0] * 50, [0] * 5, [0] * 300, [0] * 6], 100)) == [[1, 3], [0], [2]]


def test_no_long_frozen_text_is_trained_on():
    trained = "\n".join(file.read_text(encoding="utf-8") for file in DATA.glob("*/*.txt"))
    frozen = [
        line[2:]
        for file in LABELLED.glob("*-frozen.txt")
        for held_out in (True, False)
        for block in blocks(file, held_out)
        for line in block
    ]
    replies = (LABELLED / "answers-long-frozen.jsonl").read_text(encoding="utf-8").splitlines()
    frozen += [json.loads(line)["answer"] for line in replies]
    assert len(frozen) > 600
    # A short one, such as "Lives in Leeds" or a well-known error, can be written twice by chance.
    assert [text for text in frozen if len(text) > 70 and text in trained] == []


@pytest.mark.model
@pytest.mark.usefixtures("models")
def test_an_answer_does_not_depend_on_what_is_read_beside_it():
    pair, long = ("Has a van.", "Owns a van."), ("Keeps bees and hens. " * 200, "Keeps bees.")
    [alone] = Models().read(Related, [pair])
    beside, cut, _ = Models().read(Related, [pair, long, ("Has a red van to sell.", "Has a van.")])
    assert beside == pytest.approx(alone, abs=1e-3)
    assert min(alone.carries, cut.carries) > 0.5
