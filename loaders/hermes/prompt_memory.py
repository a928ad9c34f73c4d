"""Joins each memory file with its replayed history."""

from memlens.reading.collector import Collector
from memlens.records import Claim, Prompt, View, Write

from ..revisions import retire
from .homes import Home
from .layout import AGENT_NOTES, USER_PROFILE
from .memory_file import check_encodings, read_entries
from .replay import Entry, History, block_in_prompt, replay
from .settings import Settings
from .transcript import Transcript


def read_prompt_memory(
    out: Collector, home: Home, settings: Settings, transcript: Transcript
) -> None:
    names = {"memory": "MEMORY.md", "user": "USER.md"}
    paths = {
        target: out.export.find(f"{home.root}memories/{name}", home.root + name)
        for target, name in names.items()
    }
    for template in (AGENT_NOTES, USER_PROFILE):
        target = template.name
        history, path = replay(transcript, target), paths[target]
        if not (path or history.entries or history.steps):
            continue
        view = _view(out, home, settings, template)
        claims: dict[str, list[Claim]] | None = None
        if path:
            with out.reading(path, view) as file:
                claims = read_entries(out, file, view)
        path = path or f"{home.root}memories/{names[target]}"
        if claims is None:
            claims = _rebuild(out, view, path, history)
        _attach(out, view, path, history, claims)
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
    check_encodings(out, [path for path in paths.values() if path])


def _view(out: Collector, home: Home, settings: Settings, template: View) -> View:
    budget = settings.budgets.get(template.name, template.budget)
    if settings.enabled.get(template.name, True):
        return out.use(template, home.owner, budget=budget)
    rule = "This file is switched off in config.yaml."
    return out.use(template, home.owner, budget=budget, reach="stored", rule=rule)


def _rebuild(out: Collector, view: View, path: str, history: History) -> dict[str, list[Claim]]:
    present = [text for text in history.entries if text in history.present]
    if present:
        out.warn(
            path,
            None,
            f"This file is missing or unreadable. Its {len(present)} entries were rebuilt from "
            "the sessions, so changes made since the last one are not shown.",
        )
    note = "Rebuilt from the sessions; the export lacks the file itself."
    return {text: [out.claim(view, path, text, note=note)] for text in present}


def _attach(
    out: Collector, view: View, path: str, history: History, claims: dict[str, list[Claim]]
) -> None:
    for text, held in claims.items():
        if text not in history.entries:
            for claim in held:
                claim.written_after = history.complete_at
    for text, entry in history.entries.items():
        if text not in claims:
            claims[text] = [_ended(out, view, path, entry)]
        for claim in claims[text]:
            _date(claim, entry)
    for step in history.steps:
        written = claims[step.new.text] if step.new else []
        ended = claims[step.old.text] if step.old else []
        names: list[str | None] = [claim.id for claim in written]
        for name in names or [None]:
            out.records.writes.append(
                Write(
                    message=step.call.message.id,
                    time=step.call.message.time,
                    layout=view.layout,
                    view=view.name,
                    action=step.action,
                    outcome=step.outcome,
                    text=step.text,
                    claim=name,
                    old_claim=ended[0].id if ended else None,
                )
            )


def _ended(out: Collector, view: View, path: str, entry: Entry) -> Claim:
    claim = out.claim(view, path, entry.text, reach="stored", status="historical")
    claim.note = "No longer in the file; no call that removed it was logged."
    if step := entry.ended_by:
        retire(claim, step.action == "replace", step.call.message.time)
    return claim


def _date(claim: Claim, entry: Entry) -> None:
    if entry.written_by:
        claim.written_at, claim.time_basis = entry.written_by.message.time, "logged"
    elif entry.first_seen:
        claim.written_at, claim.time_basis = entry.first_seen, "first-seen"
        claim.written_after = entry.absent_at
