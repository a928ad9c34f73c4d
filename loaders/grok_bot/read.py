"""Reads every shard, and merges the shards of each part of memory as a Bot's prompt does."""

from collections import defaultdict
from dataclasses import replace

from memlens.prompting import PROJECTS
from memlens.reading.collector import Collector
from memlens.records import Claim, View

from ..sending import keep_settings
from .budget import apply_budget
from .facts import read_facts
from .layout import GROK_BOT, PARTS
from .roster import Roster
from .shards import Shard, shard_at


def read_places(out: Collector, places: list[str]) -> None:
    shards = [
        shard
        for path in out.export.paths
        if path not in out.files and (shard := shard_at(path))
        if (path if shard.root is None else shard.root) in places
    ]
    roster = Roster(out, shards)
    merged: dict[tuple[str | None, View], list[Claim]] = defaultdict(list)
    for shard in shards:
        view = _view(out, shard, roster)
        with out.reading(shard.path, view) as file:
            facts = read_facts(out, view, file, writer=roster.name(shard), project=shard.project)
            merged[shard.root, view] += facts
    for (_, view), facts in merged.items():
        apply_budget(view, facts)
    for bot, projects in roster.projects().items():
        keep_settings(out, GROK_BOT.name, bot or None, **{PROJECTS: "\n".join(projects)})
    for root in sorted({shard.root for shard in shards if shard.root is not None}):
        for path in out.export.under(f"{root}agent-transcripts/"):
            out.skip(
                path, "A Bot's transcript, in a format that memlens does not read.", "grok-bot"
            )


def _view(out: Collector, shard: Shard, roster: Roster) -> View:
    view = PARTS[shard.scope, shard.tier].view
    if shard.scope == "private":
        return out.use(view, roster.name(shard))
    if shard.project:
        # Each project has its own audience and its own budget.
        title = f"{view.title}: {shard.project}"
        name = f"{view.name}/{shard.project}"
        view = replace(view, name=name, title=title, template=f"{title}\n{{entries}}")
    return out.use(view, audience=roster.audience(shard))
