from itertools import combinations

import networkx as nx
import pytest

from memlens.reports import overview
from memlens.reports.counts import copies_of
from memlens.reports.findings import problems
from memlens.reports.flow import MOST_PLACES, flows
from memlens.reports.graph_layout import arrange
from memlens.reports.lineage import MOST_COPIES, lineage
from memlens.reports.overlap import overlap
from memlens.store.inventory import inventory
from tests.support.helpers import hermes_session, with_models


def corrected(snapshot):
    return [problem for problem in problems(snapshot) if problem.rule == "stale-copy"]


def marked(traced, standing):
    return [node for node in traced.nodes.values() if node.standing == standing]


@pytest.mark.parametrize("sample", ["hermes", "muse"])
def test_a_lineage_draws_the_correction_and_the_copies_that_its_finding_counts(request, sample):
    snapshot = request.getfixturevalue(sample)
    finding = corrected(snapshot)[0]
    for memory in [*finding.memories, finding.related]:
        traced = lineage(snapshot, memory)
        assert traced.problem == finding
        assert {node.record for node in marked(traced, "outdated")} == set(finding.memories)
        assert [node.record for node in marked(traced, "correction")] == [finding.related]


def test_a_lineage_runs_from_left_to_right_and_its_ids_hold_no_words(muse):
    traced = lineage(muse, corrected(muse)[0].memories[0])
    assert traced.columns == ["Source", "Saved", "Copied", "In answers"]
    places = traced.arrangement.places
    for start, end, kind in traced.graph.edges(data="kind"):
        assert kind == "supersedes" or places[start][0] < places[end][0]
    assert not any("Bergen" in name or " " in name for name in traced.nodes)


def test_no_two_boxes_overlap_in_any_lineage(muse):
    for statement in overlap(muse).repeated:
        arranged = lineage(muse, statement.copies[0]).arrangement
        assert all(0.499 < row < arranged.height - 0.499 for _, row in arranged.places.values())
        for first, second in combinations(arranged.places.values(), 2):
            assert first[0] != second[0] or abs(first[1] - second[1]) > 0.999


def test_edges_that_need_not_cross_do_not():
    graph = nx.DiGraph()
    graph.add_edges_from(["ax", "by", "cx", "cz", "dy", "dz"], kind="cited")
    routes = arrange(graph, {name: int(name > "w") for name in sorted(graph)}).routes
    for (a, b), (c, d) in combinations(routes.values(), 2):
        assert (a[1] - c[1]) * (b[1] - d[1]) >= 0


def test_a_lineage_of_many_copies_says_how_many_it_leaves_out(load):
    snapshot = load({"a.md": "- Keeps bees.\n" * 600})
    assert lineage(snapshot, inventory(snapshot).memories[0]).copies_left_out == 600 - MOST_COPIES


def test_a_correction_that_was_only_said_is_in_the_lineage(load):
    said = "I do not keep bees."
    turns = [
        ("user", "I keep bees."),
        {"action": "add", "target": "memory", "content": "Keeps bees."},
        ("user", said),
    ]
    files = {"memories/MEMORY.md": "Keeps bees.", "s.jsonl": hermes_session(turns)}
    snapshot = load(files)
    traced = lineage(snapshot, corrected(snapshot)[0].memories[0])
    assert [node.text for node in marked(traced, "correction")] == [said]


@pytest.mark.parametrize("sample", ["hermes", "muse"])
def test_the_flow_has_the_overviews_figures(request, sample):
    snapshot = request.getfixturevalue(sample)
    held, read, every = inventory(snapshot), overview.reading(snapshot), flows(snapshot)
    flow = every["memory"]
    assert (flow.origins, flow.reaches) == (overview.by_origin(held), overview.by_reach(held))
    assert flow.places == overview.by_view(held, MOST_PLACES)
    totals = {"memory": read.memories, "note": read.notes, "instruction": read.instructions}
    for kind, own in every.items():
        columns = own.origins, own.places, own.reaches
        assert {sum(column.values()) for column in columns} == {totals[kind]}


def test_a_flow_of_many_places_names_those_that_it_merges(load):
    flow = flows(load({f"profiles/p{n}/memories/USER.md": "Keeps bees." for n in range(19)}))
    places, merged = flow["memory"].places, flow["memory"].merged
    assert (len(places), sum(places.values()), places["4 other places"]) == (MOST_PLACES, 19, 4)
    assert len(merged) == 4 and merged.keys().isdisjoint(places)


def test_overlap_tells_what_each_view_adds(load):
    notes = ["Keeps bees in the orchard.", "The printer takes 62 mm rolls.", "Deploys with Nix."]
    profile = [notes[0], "Reads Welsh poetry."]
    files = {"memories/MEMORY.md": "\n§\n".join(notes), "memories/USER.md": "\n§\n".join(profile)}
    report = overlap(load(files))
    assert report.views == {"Agent notes": 3, "User profile": 2}
    assert {s.copies[0].text for s in report.only_in("Agent notes")} == set(notes[1:])
    [both] = report.shared
    assert [s.copies[0].text for s in report.cells[both]] == notes[:1]


def test_overlap_keeps_the_copies_of_a_corrected_claim_together(hermes):
    finding, report = corrected(hermes)[0], overlap(hermes)
    [statement] = [s for s in report.statements if set(s.copies) & set(finding.memories)]
    assert statement.copies == copies_of(hermes, finding.memories[-1])


@with_models
def test_copies_of_one_source_are_one_origin(hermes_with_models):
    tallies = {s.copies[0].text: s.tally for s in overlap(hermes_with_models).statements}
    assert tallies["Ines wants British spelling and short answers."] == "4 copies, 2 origins"
    assert tallies["Office plants are watered on Thursdays."] == "1 copy, origin unknown"


def test_many_profiles_share_one_row_for_each_view(load):
    snapshot = load({f"profiles/p{n}/memories/USER.md": "Keeps bees." for n in range(30)})
    assert list(overlap(snapshot).views) == ["User profile"]
    assert [s.tally for s in overlap(snapshot, "p3").statements] == ["1 copy, origin unknown"]
