"""Joins each memory file with its replayed history."""

from dataclasses import replace

from memlens.reading.collector import Collector
from memlens.records import Claim, Prompt, View

from ..history import ExportedFile, MemoryHistory, store
from .homes import Home
from .layout import AGENT_NOTES, USER_PROFILE
from .memory_file import check_encodings, read_entries
from .releases import Rules
from .replay import block_in_prompt, replay
from .settings import Settings
from .strays import memory_path
from .transcript import Transcript


def read_prompt_memory(
    out: Collector, home: Home, settings: Settings, transcript: Transcript, rules: Rules
) -> None:
    names = {"memory": "MEMORY.md", "user": "USER.md"}
    paths = {target: memory_path(out, home, name) for target, name in names.items()}
    for template in (AGENT_NOTES, USER_PROFILE):
        target = template.name
        history, path = replay(transcript, target), paths[target]
        if not path and history.is_empty:
            continue
        view = _view(out, home, settings, replace(template, partial_history=transcript.is_pruned))
        claims: dict[str, list[Claim]] | None = None
        if path:
            with out.reading(path, view) as file:
                claims = read_entries(out, file, view, rules)
        path = path or f"{home.root}memories/{names[target]}"
        if claims is None:
            claims = _rebuild(out, view, path, history)
        # What the log never shows was written after its last full account of the file.
        for text in claims.keys() - history.entries.keys():
            for claim in claims[text]:
                claim.written_after = history.complete_at
        vanished = "No longer in the file; no call that removed it was logged."
        store(out, view, history, ExportedFile(path, claims, vanished))
        out.records.prompts += [
            Prompt(
                session=prompt.session,
                owner=home.owner,
                layout=view.layout,
                view=view.name,
                time=prompt.time,
                text=block,
                frozen=True,
            )
            for prompt in transcript.prompts
            if (block := block_in_prompt(prompt.text, target))
        ]
    check_encodings(out, [path for path in paths.values() if path], rules)


def _view(out: Collector, home: Home, settings: Settings, template: View) -> View:
    budget = settings.budgets.get(template.name, template.budget)
    if settings.enabled.get(template.name, True):
        return out.use(template, home.owner, budget=budget)
    rule = "This file is switched off in config.yaml."
    return out.use(template, home.owner, budget=budget, reach="stored", rule=rule)


def _rebuild(
    out: Collector, view: View, path: str, history: MemoryHistory
) -> dict[str, list[Claim]]:
    present = [entry.wording.text for entry in history.present_in_order()]
    if present:
        out.warn(
            path,
            None,
            f"This file is missing or unreadable. Its {len(present)} entries were rebuilt from "
            "the sessions, so changes made since the last one are not shown.",
        )
    note = "Rebuilt from the sessions; the export lacks the file itself."
    return {text: [out.claim(view, path, text, note=note)] for text in present}
