"""A plan that covers every copy: edits where memlens can make them, and steps where it cannot."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from memlens.errors import MemlensError
from memlens.eval import MemoryCheck, Scenario, as_exported, check_memory, masked_scenario
from memlens.fixing import cautions
from memlens.fixing.choosing import Proposal, choose_changes, words_lost
from memlens.fixing.editing import edit
from memlens.fixing.patch import UNKNOWN_SECRET, FileEdit, Patch
from memlens.fixing.source import SourceFolder, is_sample
from memlens.importing.pasted_list import PASTED_FILE
from memlens.language.secrets import MASK
from memlens.language.sentences import count
from memlens.loaders import fixing_of, layout_title
from memlens.reading.masking import hidden_in
from memlens.records import Claim
from memlens.runtime.progress import Progress, silent
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.vendor.fixing import Copy, Fixing, Request, Step, Store


@dataclass(slots=True, kw_only=True)
class Plan(Patch):
    scenario: Scenario
    # Of memory as it is now.
    check: MemoryCheck
    # The changes that are certain or approved, and those that wait for the person.
    copies: list[Copy]
    proposed: list[Proposal]
    approved: list[Copy]

    @property
    def to_approve(self) -> list[Proposal]:
        """The proposals for entries that are known to be copies."""
        return [proposal for proposal in self.proposed if proposal.is_copy]

    @property
    def summary(self) -> str:
        old, said = [copy for copy in self.copies if not copy.is_new], []
        if old:
            files = count(len({copy.memory.path for copy in old}), "file")
            said.append(f"{count(len(old), 'copy', 'copies')} of the old claim to fix, in {files}.")
        elif self.copies:
            said.append("No copy of the old claim is left, but the correction has to be added.")
        if waiting := len(self.to_approve):
            said.append(f"{count(waiting, 'copy needs', 'copies need')} your approval.")
        if possible := len(self.proposed) - waiting:
            said.append(count(possible, "entry may be a copy.", "entries may be copies."))
        return " ".join(said) or f"Nothing to change. {self.check.reason}"

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.scenario.id,
            "summary": self.summary,
            "copies": [_copy_json(self.scenario.claim, copy) for copy in self.copies],
            "proposed": [proposal.to_json() for proposal in self.proposed],
        } | Patch.to_json(self)


def plan_fix(scenario: Scenario, snapshot: Snapshot, progress: Progress = silent) -> Plan:
    """Plans a change to every copy, whatever the scenario's `apply` says. Nothing is written."""
    as_typed, scenario = _new_texts(scenario), masked_scenario(scenario, snapshot)
    pairs = zip(_new_texts(scenario), as_typed, strict=True)
    typed = [s for pair in pairs for s in hidden_in(*pair) or [] if not MASK.fullmatch(s)]
    check = check_memory(as_exported(scenario), snapshot, progress)
    changes = choose_changes(check)
    plan = Plan(
        title=scenario.id,
        scenario=scenario,
        snapshot=snapshot,
        check=check,
        copies=changes.copies,
        proposed=changes.proposed,
        approved=changes.approved,
    )
    by_file: dict[tuple[str, str], list[Copy]] = defaultdict(list)
    for copy in plan.copies:
        by_file[copy.memory.view.layout, copy.memory.path].append(copy)
    left: dict[str, list[Copy]] = defaultdict(list)
    for (layout, path), copies in by_file.items():
        left[layout] += _edit_file(plan, fixing_of(layout), path, copies)
    plan.edits = [replace(change, typed=typed) for change in plan.edits]
    find_source(plan, (copy.memory.path for copy in plan.copies))
    for change in plan.edits:
        plan.obstacles += [f"{change.path}: {UNKNOWN_SECRET}"] if change.brings_a_mask else []
        if is_left_to_the_person(plan, change):
            left[change.copies[0].memory.view.layout] += change.copies
    for layout, copies in left.items():
        if copies:
            request = Request(scenario.claim, scenario.new_text or None, copies)
            add_steps(plan, layout, request)
    _add_words_to_say(plan)
    plan.notes = cautions.notes(check, changes)
    plan.warnings += cautions.warnings(check, changes, snapshot)
    steps = (step for own in plan.steps.values() for step in own)
    if any(MASK.search(step.call or step.say or step.text) for step in steps):
        plan.warnings.append(cautions.MASKED_STEP)
    return plan


def _new_texts(scenario: Scenario) -> list[str]:
    return [scenario.correction or "", *(edit.text or "" for edit in scenario.edits)]


def _edit_file(plan: Plan, fixing: Fixing, path: str, copies: list[Copy]) -> list[Copy]:
    """Add a file's edit to the plan, and return the copies that it leaves."""
    view, locks = copies[0].memory.view, fixing.locks(path)
    files = plan.snapshot.rows("SELECT text FROM files WHERE path = ? AND text NOT NULL", [path])
    if fixing.store and not (files or is_data(path)):
        plan.edits.append(store_edit(path, copies, fixing.store))
        return []
    if not fixing.edits(view):
        return copies
    held = [m for m in inventory(plan.snapshot).memories if m.path == path and m.line]
    made = [copy for copy in copies if copy.memory.line or (copy.is_new and held)]
    if not (fixing.syntax and files and made) or path == PASTED_FILE or is_data(path):
        return copies
    if reason := why_distrusted(plan.snapshot, fixing, path):
        plan.warnings.append(reason)
        return copies
    fixed, before = {copy.memory.id for copy in copies}, files[0]["text"]
    after = edit(before, made, [m for m in held if m.id not in fixed], fixing.syntax(view))
    if after != before:
        plan.edits.append(FileEdit(path=path, copies=made, before=before, after=after, locks=locks))
        objections = [f"{path}: {reason}" for reason in fixing.objections(view, before, after)]
        plan.obstacles += objections
        if not objections and view.budget and len(after) > max(view.budget, len(before)):
            plan.warnings.append(
                f"{path} grows to {len(after):,} characters, and its budget is {view.budget:,}. "
                "Part of it may not reach a session."
            )
    return [copy for copy in copies if copy not in made]


def store_edit(path: str, copies: list[Copy], store: Store) -> FileEdit:
    before = "\n".join(_row(c, c.memory.text) for c in copies if not c.is_new)
    after = "\n".join(_row(c, c.text) for c in copies if c.text)
    return FileEdit(path=path, copies=copies, before=before, after=after, locks=[], store=store)


def is_left_to_the_person(plan: Patch, change: FileEdit) -> bool:
    """Whether an edit can be neither written from here nor safely rebuilt."""
    # An upload cannot show whether its vendor would distrust the corrected file.
    may_distrust = fixing_of(change.copies[0].memory.view.layout).distrusts != Fixing().distrusts
    return (change.needs_original or may_distrust) and not (plan.source or is_sample(plan.snapshot))


def why_distrusted(snapshot: Snapshot, fixing: Fixing, path: str) -> str | None:
    try:
        return fixing.distrusts(SourceFolder.of(snapshot).inside(path))
    except MemlensError:
        return None


def find_source(plan: Patch, paths: Iterable[str]) -> None:
    """Sets the folder to write to, and notes what keeps any of these paths from being changed."""
    try:
        plan.source = source = SourceFolder.of(plan.snapshot)
    except MemlensError as error:
        plan.obstacles += [str(error)] if plan.edits else []
        return
    edited = {edit.path: edit for edit in plan.edits}
    for path in dict.fromkeys(paths):
        try:
            if path in edited:
                source.target(path, edited[path].is_new)
            else:
                source.inside(path)
        except MemlensError as error:
            plan.obstacles.append(str(error))


def add_steps(plan: Patch, layout: str, request: Request) -> None:
    copies = request.copies
    layout = _layout_to_correct(plan, layout, [copy.memory for copy in copies])
    owners = {copy.memory.owner for copy in copies}
    memories = inventory(plan.snapshot).memories
    held = [m for m in memories if m.view.layout == layout and m.owner in owners and m.may_reach]
    steps = fixing_of(layout).steps(replace(request, held=held))
    if not layout:
        steps.insert(0, _step_to_say(request))
    plan.steps.setdefault(layout_title(layout) or "Your assistant", []).extend(steps)


def _add_words_to_say(plan: Plan) -> None:
    """Adds what to tell a product that words its own memory, and so needs no edit approved."""
    request = Request(plan.scenario.claim, plan.scenario.new_text or None, [])
    for entry in (proposal.entry for proposal in plan.to_approve):
        layout = _layout_to_correct(plan, entry.view.layout, [entry])
        if not layout:
            plan.steps.setdefault("Your assistant", [_step_to_say(request)])
        elif not fixing_of(layout).edits(entry.view) and layout_title(layout) not in plan.steps:
            asked = replace(request, held=[entry])
            said = [step for step in fixing_of(layout).steps(asked) if step.say]
            plan.steps |= {layout_title(layout): said} if said else {}


def _step_to_say(request: Request) -> Step:
    return Step("Say this in a new chat.", "unknown", say=request.words)


def _layout_to_correct(plan: Patch, layout: str, memories: list[Claim]) -> str:
    if any(memory.path != PASTED_FILE for memory in memories):
        return layout
    # A pasted list was copied out of the product whose chats it came with.
    return next((name for name in plan.snapshot.layouts if not fixing_of(name).syntax), "")


def is_data(path: str) -> bool:
    """Whether the file's lines are records, whose quoting a change of words would break."""
    endings = (".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".csv", ".tsv", ".html", ".htm")
    return path.lower().endswith(endings)


def _row(copy: Copy, text: str) -> str:
    return f"{'New' if copy.is_new else f'No. {copy.memory.native_id}'}: {text}"


def _copy_json(claim: str, copy: Copy) -> dict[str, Any]:
    memory = copy.memory
    return {
        "claim": None if copy.is_new else memory.id,
        "path": memory.path,
        "line": memory.line,
        "action": "add" if copy.is_new else "replace" if copy.text else "remove",
        "old": None if copy.is_new else memory.text,
        "new": copy.text or None,
        "lost": words_lost(claim, copy),
    }
