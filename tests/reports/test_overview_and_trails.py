from memlens.context import ContextBuilder
from memlens.reports import labels
from memlens.reports.findings import most_pressing, problems
from memlens.reports.search import filter_memories
from memlens.reports.trail import lines_around, trail, turns_around
from memlens.store.inventory import inventory
from tests.support.helpers import SAMPLES, claim, with_models


def memory(snapshot, start, view):
    return inventory(snapshot).by_id[claim(snapshot, start, f"view = '{view}'")["id"]]


@with_models
def test_the_top_five_cover_five_different_statements(hermes_with_models):
    top = most_pressing(problems(hermes_with_models))
    assert len({problem.memories[0].cluster for problem in top}) == len(top) == 5
    assert "4 copies survive" in top[0].headline


def test_a_trail_has_its_passage_turns_and_lines(hermes):
    cedar = memory(hermes, "Use Tool Cedar", "memory")
    [step] = trail(hermes, cedar).steps
    assert (step.link.basis, step.link.passage) == ("logged", step.source.text)
    speakers = [turn.speaker for turn in turns_around(hermes, step.source)]
    assert speakers == ["user", "assistant", "user", "assistant", "user"]
    assert dict(lines_around(hermes, cedar))[5] == cedar.text


def test_an_inferred_origin_is_not_stated_as_fact(hermes):
    assert labels.origin(memory(hermes, "Wants every", "user")) == "Likely from you"
    assert labels.origin(memory(hermes, "Keep Cedar", "user")) == "From you"


def test_search_matches_word_forms_and_combines_with_filters(hermes):
    held = inventory(hermes)
    assert [m.text[:13] for m in filter_memories(held, "watering plant")] == ["Office plants"]
    assert len(filter_memories(held, "cedar", reaches=["retrievable"])) == 3


def test_context_has_the_files_whole_and_retrieves_by_question(hermes):
    context = ContextBuilder(inventory(hermes).memories).build("How long are backups kept?")
    stored = (SAMPLES / "hermes/memories/USER.md").read_text(encoding="utf-8")
    assert f"{len(stored)}/1,375 chars]\n{'═' * 46}\n{stored}" in context.standing
    assert "14 days" in context.retrieved
    assert "14 days" not in context.standing
