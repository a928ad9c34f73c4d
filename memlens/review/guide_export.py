"""The approved rules, in the form and within the budget of the assistant that gets them."""

from dataclasses import dataclass

from memlens.errors import MemlensError
from memlens.fixing.patch import FileEdit, Patch
from memlens.fixing.source import SourceFolder
from memlens.language.secrets import MASK
from memlens.loaders import fixing_of, layouts
from memlens.prompting import Source
from memlens.review.guide_rules import GuideRule
from memlens.review.rule_checks import current_rules
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.vendor.guide import Destination, GuideFormat, with_section

TEXT = GuideFormat(
    title="Text to paste",
    file_name="guide.md",
    steps="Paste it into your assistant's custom instructions, in place of any earlier guide.",
    compose=with_section,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportedGuide:
    format: GuideFormat
    # The rules alone.
    text: str
    # The export's file that takes them, and its whole text with them in it and its secrets masked.
    source: Source | None
    shown_text: str | None
    included: list[GuideRule]
    left_out: list[tuple[GuideRule, str]]
    used: int
    budget: int | None

    @property
    def file_text(self) -> str | None:
        """A text that can take the file's place, which one with masks in it cannot."""
        return None if MASK.search(self.shown_text or "") else self.shown_text

    @property
    def path(self) -> str | None:
        return self.source.path if self.source else None


def guide_formats() -> dict[str, GuideFormat]:
    """The formats by layout name, and "text" for any other assistant."""
    own = {name: layout.guide for name, layout in layouts().items() if layout.guide}
    return own | {"text": TEXT}


def owners_of(snapshot: Snapshot, target: str) -> list[str]:
    """The profiles or agents that could be given the guide."""
    home = (target, guide_formats()[target].view)
    return sorted(
        {v.owner for v in inventory(snapshot).views if (v.layout, v.name) == home and v.owner}
    )


def export_guide(
    target: str, snapshot: Snapshot | None = None, owner: str | None = None
) -> ExportedGuide:
    """The approved rules that fit. A snapshot gives the budget, less what its file holds now."""
    if not (form := guide_formats().get(target)):
        names = ", ".join(guide_formats())
        raise MemlensError(f"A guide cannot be exported for “{target}”. Choose from: {names}.")
    has_file = snapshot and form.view
    destination = _destination(snapshot, target, owner) if snapshot and has_file else Destination()
    source, budget = destination.sources.get(form.view or ""), form.budget(destination)

    def whole(rules: list[GuideRule]) -> str:
        text = form.compose([rule.line for rule in rules], source.text if source else "")
        return text.replace("\n", "\r\n") if source and source.crlf else text

    included: list[GuideRule] = []
    left_out = []
    # The person's own words are the last to lose their place.
    for rule in sorted(current_rules(snapshot), key=lambda rule: rule.origin != "user"):
        if rule.state != "approved":
            continue
        over = form.size(whole([*included, rule])) - budget if budget is not None else 0
        too_long = f"It is {over:,} characters over the budget." if over > 0 else None
        if reason := form.objection(rule.line) or too_long:
            left_out.append((rule, reason))
        else:
            included.append(rule)
    return ExportedGuide(
        format=form,
        text=form.compose([rule.line for rule in included], ""),
        source=source,
        shown_text=whole(included) if source else None,
        included=included,
        left_out=left_out,
        used=form.size(whole(included)),
        budget=budget,
    )


def _destination(snapshot: Snapshot, layout: str, owner: str | None) -> Destination:
    owners = owners_of(snapshot, layout)
    if owner not in owners if owner else owners[1:]:
        choices = f"Name one of: {', '.join(owners)}." if owners else "This export has no owners."
        raise MemlensError(f"Whose guide is it? {choices}")
    whose = (owner or next(iter(owners), None), None)
    views = {
        v.name: v for v in inventory(snapshot).views if v.layout == layout and v.owner in whose
    }
    files = snapshot.rows("FROM files WHERE layout = ? AND text IS NOT NULL", [layout])
    settings = snapshot.rows("FROM settings WHERE layout = ?", [layout])
    return Destination(
        views,
        {
            row["view"]: Source(views[row["view"]], row["path"], row["text"], row["crlf"])
            for row in reversed(files)
            if row["view"] in views and row["owner"] in whose
        },
        {row["name"]: row["value"] for row in settings if row["owner"] in whose},
    )


def plan_guide(snapshot: Snapshot, made: ExportedGuide) -> Patch:
    """A patch for `write_fix`. It has no edit if the file already holds this guide."""
    patch = Patch(title="guide", snapshot=snapshot)
    if not (file := made.source) or made.shown_text is None:
        patch.obstacles.append("This export lacks the file that takes the guide.")
        return patch
    after, fixing = made.shown_text.replace("\r\n", "\n"), fixing_of(file.view.layout)
    if after.strip() != file.text.strip():
        locks = fixing.locks(file.path)
        patch.edits = [
            FileEdit(path=file.path, copies=[], before=file.text, after=after, locks=locks)
        ]
        patch.obstacles += fixing.objections(file.view, file.text, after)
    try:
        patch.source = SourceFolder.of(snapshot)
        patch.source.target(file.path)
    except MemlensError as error:
        patch.obstacles.append(str(error))
    return patch
