"""Reads each file once, however many agents are given it, and records which are."""

import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from memlens.prompting import AGENT_FILES, Source
from memlens.reading.collector import Collector
from memlens.records import REACHES, View

from ..claude_code.imports import is_only_imports
from ..claude_code.instructions import is_prose
from ..claude_code.notes import parse_note
from ..sending import keep_settings, mark_cut, report_full, send_as_written
from . import gemini
from .codex import budget_of, codex_uses, shared_uses
from .editors import copilot_uses, cursor_uses
from .layout import GEMINI_SAVED, NAME, SHARED, Use
from .opening import codex_block
from .places import Places, survey

# What each agent reads, by owner and agent.
Plan = dict[tuple[str | None, str], list[Use]]
_OVERRIDDEN = "Codex reads AGENTS.override.md in its place, but other agents may read it."


def read_places(out: Collector, _listed: list[str]) -> None:
    places = survey(out.export)
    plan = _without_links(out, _plan(out, places))
    budgets = {project.owner: budget_of(out, project) for project in places.projects}
    elsewhere = {use.path for (_, agent), uses in plan.items() if agent != "codex" for use in uses}
    elsewhere |= out.files.keys()
    every = [(owner, use) for (owner, _), uses in plan.items() for use in uses]
    for owner, use in every:
        if use.view is SHARED:
            out.use(SHARED, owner, budget=None if use.path in elsewhere else budgets[owner])
    # The widest reach counts, and AGENTS.md stays itself when another file imports it.
    every.sort(key=lambda pair: (REACHES.index(pair[1].reach), pair[1].view.position))
    for owner, use in every:
        view = out.use(use.view, owner)
        if use.path not in out.files:
            _read(out, use, view)
    for (owner, agent), uses in plan.items():
        _keep_files(out, owner, agent, [*plan.get((None, agent), []), *uses])
    for project in places.projects:
        for use in plan.get((project.owner, "codex"), []):
            if use.view is SHARED:
                _spend(out, use.path, out.use(SHARED, project.owner), budgets[project.owner])
        for use in (use for use in shared_uses(project) if use.path not in out.files):
            overridden = replace(use, note=_OVERRIDDEN, is_certain=False)
            _read(out, overridden, out.use(use.view, project.owner))


def _plan(out: Collector, places: Places) -> Plan:
    plan: Plan = defaultdict(list)
    for project in places.projects:
        owner = project.owner
        plan[owner, "codex"] += codex_uses(project)
        plan[owner, "gemini"] += gemini.project_uses(out, project, places.gemini_homes)
        for agent, uses_of in (("cursor", cursor_uses), ("copilot", copilot_uses)):
            if uses := list(uses_of(out, project)):
                plan[owner, agent] += [*shared_uses(project), *uses]
    for home in places.gemini_homes:
        plan[None, "gemini"] += gemini.home_uses(out, home)
        for name, use in gemini.private_uses(out, home):
            owners = (
                p.owner for p in places.projects if f"/{p.root.lower()}".endswith(f"/{name}/")
            )
            plan[next(owners, name), "gemini"].append(use)
    return {key: uses for key, uses in plan.items() if uses}


def _without_links(out: Collector, plan: Plan) -> Plan:
    """One file is often linked under each agent's name. It is read, and fixed, under one."""
    first: dict[Path | str, str] = {}
    same = {}
    read = [path for path, file in out.files.items() if file.text is not None]
    for path in [*read, *(use.path for uses in plan.values() for use in uses)]:
        member = out.export.members.get(path)
        same[path] = first.setdefault((member and member.on_disk) or path, path)
        if same[path] != path:
            out.skip(path, f"The same file as {same[path]}, by a link.", NAME)
    return {key: [replace(use, path=same[use.path]) for use in uses] for key, uses in plan.items()}


def _read(out: Collector, use: Use, view: View) -> None:
    with out.reading(use.path, view) as file:
        file.reach, file.reason = use.reach, use.note
        text = out.text(file).text
        if use.reach == "standing":
            send_as_written(out, file, view)
        if not (is_prose(use.path) or use.path.endswith((".mdc", ".cursorrules"))):
            out.passage(view, use.path, text, "code", 1, text.count("\n") + 1)
            return
        note = parse_note(text)
        for line, problem in note.problems:
            out.warn(use.path, line, problem)
        for block in note.blocks:
            is_saved = gemini.SAVED_HEADING in block.headings
            own = out.use(GEMINI_SAVED, view.owner) if is_saved else view
            if block.raw and is_only_imports(block.text):
                out.set_aside(own, use.path, block, "label")
            else:
                out.block(own, use.path, block, reach=use.reach, note=use.note)


def _keep_files(out: Collector, owner: str | None, agent: str, uses: list[Use]) -> None:
    widest_last = sorted(uses, key=lambda use: -REACHES.index(use.reach))
    views = {out.export.renamed.get(use.path, use.path): use.view.name for use in widest_last}
    keep_settings(out, NAME, owner, **{AGENT_FILES + agent: json.dumps(views)})


def _spend(out: Collector, path: str, view: View, budget: int) -> None:
    """What Codex cuts is lost only if no other agent is given it."""
    keep_settings(out, NAME, view.owner, bytes=budget)
    file = out.files[path]
    source = Source(view, path, file.text or "", file.crlf, file.byte_order_mark)
    block, claims = codex_block(source, budget), [c for c in out.records.claims if c.path == path]
    if view.budget is not None:
        mark_cut(block, claims)
    report_full(out, path, block.fills, claims)
