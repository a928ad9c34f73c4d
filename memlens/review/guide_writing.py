"""Puts an exported guide into a local folder as a fix does: locked, backed up, undoable."""

from memlens.errors import MemlensError
from memlens.eval import MemoryCheck, Scenario
from memlens.fixing.plan import Edit, Plan
from memlens.fixing.rules import rules_for
from memlens.fixing.source import Source
from memlens.review.guide_export import ExportedGuide
from memlens.store.snapshot import Snapshot

# A fix is journalled under its scenario's id. The guide corrects no claim, so nothing is checked.
_GUIDE = Scenario(id="guide", claim="An earlier guide", correction="The approved guide")


def plan_guide(snapshot: Snapshot, made: ExportedGuide) -> Plan:
    """A plan for `write_fix`. It has no edit if the file already holds this guide."""
    check = MemoryCheck(scenario=_GUIDE, state="unknown", reason="The guide is up to date.")
    plan = Plan(scenario=_GUIDE, snapshot=snapshot, check=check, copies=[])
    if not (file := made.source) or made.file_text is None:
        plan.obstacles.append("This export lacks the file that takes the guide.")
        return plan
    after, rules = made.file_text.replace("\r\n", "\n"), rules_for(file.view.layout)
    if after.strip() != file.text.strip():
        locks = rules.locks(file.path)
        plan.edits = [Edit(path=file.path, copies=[], before=file.text, after=after, locks=locks)]
        plan.obstacles += rules.objections(file.view, file.text, after)
    try:
        plan.source = Source.of(snapshot)
        plan.source.target(file.path)
    except MemlensError as error:
        plan.obstacles.append(str(error))
    return plan
