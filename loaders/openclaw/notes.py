"""Reads the Markdown files of one workspace."""

from typing import Any

from memlens.language.dates import find_date
from memlens.reading.blocks import Document, parse
from memlens.reading.collector import Collector
from memlens.reading.decode import as_text
from memlens.reading.export import name_of
from memlens.reading.pieces import logical_blocks
from memlens.records import Claim, File, View

from ..sending import send_as_written
from . import dreams, layout
from .budget import MainSessionBudget
from .conversations import Conversations
from .directives import apply_comments, person_in
from .excerpts import is_session_note, take_turns
from .links import report_linked_notes, report_links
from .promotions import Promotion, take_promotions
from .statements import debris_kind
from .workspaces import Workspace

_LISTS = ("index", "readme")


class Notes:
    def __init__(
        self, out: Collector, talk: Conversations, workspace: Workspace, has_transcripts: bool
    ) -> None:
        self._out = out
        self._talk = talk
        self._workspace = workspace
        profile = workspace.paths.get("user.md")
        self._settings: dict[str, Any] = {
            "person": person_in(out.export.peek(profile)) if profile else None,
            "partial_history": not has_transcripts,
        }
        self.promotions: list[tuple[Promotion, Claim]] = []
        # The lines of each note that hold dream output.
        self.dreamt: dict[str, list[range]] = {}
        # The view of each file whose text was read.
        self.views: dict[str, View] = {}

    def read(self) -> None:
        self._read_start_files()
        for inner, path in self._workspace.paths.items():
            kind = layout.view_of(inner)
            if not kind or kind in layout.START_FILES:
                continue
            if kind.reach == "retrievable" and is_session_note(self._out.export.peek(path)):
                kind = layout.SESSION_NOTES
            view = self._use(kind)
            with self._out.reading(path, view) as file:
                self._read_file(file, kind, view)
        report_linked_notes(self._out, self._workspace)

    def _use(self, kind: View, **settings: Any) -> View:
        return self._out.use(kind, self._workspace.owner, **self._settings, **settings)

    def _read_start_files(self) -> None:
        budget = MainSessionBudget(self._workspace)
        for kind in layout.START_FILES:
            name = kind.kept_in
            if not (path := self._workspace.paths.get(name.lower())):
                continue
            searched = budget.limits.searches(name)
            if why_not := budget.limits.withholds(name):
                reach = "retrievable" if searched else "stored"
                view = self._use(kind, reach=reach, known="source", rule=why_not, searched=searched)
            else:
                view = self._use(kind, budget=budget.limits.limit(name), searched=searched)
            with self._out.reading(path, view) as file:
                self._read_file(file, kind, view)
                if not why_not:
                    source = send_as_written(self._out, file, view)
                    budget.spend(source, self._workspace.claims[path])
        budget.report(self._out)
        report_links(self._out, self._workspace, budget.limits)

    def _read_file(self, file: File, kind: View, view: View) -> None:
        out, path = self._out, file.path
        lines = out.text(file).text.split("\n")
        self.views[path] = view
        if kind.role == "dreams":
            read = dreams.read_diary if kind is layout.DIARY else dreams.read_report
            read(out, view, path, lines)
            return
        self.dreamt[path] = dreams.take_fenced(out, view, path, lines)
        if kind is layout.SESSION_NOTES:
            take_turns(out, self._talk, view, path, lines)
        promotions = take_promotions(lines)
        document = parse("\n".join(lines))
        for line, problem in document.problems:
            out.warn(path, line, problem)
        claims = self._read_blocks(path, kind, view, document)
        if kind is layout.USER:
            apply_comments(out, document.blocks, claims)
        claims += [self._read_promotion(path, view, promotion) for promotion in promotions]
        self._workspace.claims[path] = claims

    def _read_blocks(self, path: str, kind: View, view: View, document: Document) -> list[Claim]:
        name, fields = name_of(path), _fields(path, kind, document)
        claims = []
        for block in logical_blocks(document.blocks):
            if debris := debris_kind(name, block, in_daily_note=kind is layout.DAILY):
                self._out.set_aside(view, path, block, debris)
            else:
                claims += self._out.block(view, path, block, **fields)
        return claims

    def _read_promotion(self, path: str, view: View, promotion: Promotion) -> Claim:
        claim = self._out.claim(
            view,
            path,
            promotion.text or promotion.snippet or "(empty)",
            native_id=next(iter(promotion.keys), None),
            line=promotion.line,
            end_line=promotion.line,
            kind="promotion",
            context=promotion.heading,
            written_at=promotion.day,
            time_basis="day" if promotion.day else None,
            note=promotion.note,
        )
        self.promotions.append((promotion, claim))
        return claim


def _fields(path: str, kind: View, document: Document) -> dict[str, Any]:
    stem = name_of(path)[: -len(".md")]
    if kind is layout.IDENTITY:
        # Its fields have the same labels as the person's, and would seem to contradict them.
        return {"about": "The assistant"}
    if kind is layout.CONTACTS and stem.lower() not in _LISTS:
        named = as_text(document.front_matter.get("name")) or document.title
        return {"about": named or stem.replace("-", " ").replace("_", " ").title()}
    day = find_date(stem[:10]) if kind in (layout.DAILY, layout.SESSION_NOTES) else None
    return {"written_at": day, "time_basis": "day"} if day else {}
