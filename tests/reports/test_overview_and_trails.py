from itertools import product

import networkx as nx

from memlens.context import ContextBuilder
from memlens.reports import labels, overlap
from memlens.reports.findings import most_pressing, problems
from memlens.reports.flow import flow
from memlens.reports.lineage import MOST_COPIES, lineage
from memlens.reports.search import filter_memories
from memlens.reports.trail import lines_around, trail, turns_around
from memlens.store.inventory import inventory
from tests.support.helpers import SAMPLES, claim, texts, with_models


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


@with_models
def test_copies_of_one_source_are_one_origin(muse, hermes_with_models):
    tallies = {s.copies[0].text: s.tally for s in overlap.statements(inventory(muse))}
    assert tallies["Marit lives in Bergen."] == "5 copies, 1 origin"
    tallies = {s.copies[0].text: s.tally for s in overlap.statements(inventory(hermes_with_models))}
    assert tallies["Ines wants British spelling and short answers."] == "4 copies, 2 origins"
    assert tallies["Office plants are watered on Thursdays."] == "1 copy, origin unknown"


def test_each_heat_map_cell_counts_the_statements_that_it_opens(hermes):
    held = inventory(hermes)
    statements = overlap.statements(held)
    matrix = overlap.matrix(held, statements)
    assert matrix["Agent notes"]["Holographic facts"] == 8
    for row, column in product(matrix, matrix):
        assert len(overlap.in_cell(statements, row, column)) == matrix[row][column]


def test_a_lineage_runs_from_quote_to_context(muse):
    chosen = memory(muse, "The user lives in Bergen.", "bank/world")
    traced = lineage(muse, chosen)
    assert traced.columns == ["Source", "Notes", "Summaries", "Context"]
    kinds = {kind for _, _, kind in traced.graph.edges(data="kind")}
    assert kinds == {"cited", "inferred", "supersedes", "reaches"}
    assert len(traced.highlighted) == 4
    assert len(set(traced.arrangement.places.values())) == len(traced.nodes)


def test_a_lineage_of_many_copies_says_how_many_it_leaves_out(load):
    snapshot = load({"a.md": "- Keeps bees.\n" * 600})
    assert lineage(snapshot, inventory(snapshot).memories[0]).left_out == 600 - MOST_COPIES


def test_the_flow_takes_every_held_memory_to_a_reach(muse):
    graph = flow(muse)
    arriving = sum(graph.in_degree(stop, "weight") for stop in graph if stop.kind == "reach")
    assert (arriving, nx.is_directed_acyclic_graph(graph)) == (len(inventory(muse).memories), True)


def test_a_view_in_the_flow_counts_its_own_memories(muse):
    sizes = {stop.title: size for stop, size in flow(muse).nodes(data="memories")}
    assert sizes["Daily notes"] == len(texts(muse, "view = 'daily notes'"))


def test_context_has_the_files_whole_and_retrieves_by_question(hermes):
    context = ContextBuilder(inventory(hermes).memories).build("How long are backups kept?")
    stored = (SAMPLES / "hermes/memories/USER.md").read_text(encoding="utf-8")
    assert f"{len(stored)}/1,375 chars]\n{'═' * 46}\n{stored}" in context.standing
    assert "14 days" in context.retrieved
    assert "14 days" not in context.standing


def test_many_profiles_share_one_row_for_each_view(load):
    held = inventory(load({f"profiles/p{n}/memories/USER.md": "Keeps bees." for n in range(30)}))
    assert list(overlap.matrix(held, overlap.statements(held))) == ["User profile"]
    assert [statement.tally for statement in overlap.statements(held.of_owner("p3"))] == [
        "1 copy, origin unknown"
    ]
