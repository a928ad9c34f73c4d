"""Follows each note through dreaming: who picked it, what it scores, and what became of it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import datetime

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.records import Claim, Passage
from memlens.records.dreams import Candidate, Gate, packed
from memlens.vendor.dreaming import Phase

from .counters import Place, RecallCounters, entries_in, number, place_of, whole
from .gates import SourceText, rank_gate, ranking_gates, source_gate
from .layout import MEMORY, OPENCLAW
from .nights import Mention, diary_in, events_in, mentions_in, runs_in
from .phases import LIGHT, REM
from .promotions import Promotion
from .scoring import score_parts, thresholds_for, total
from .workspaces import Workspace

_INGESTION = "__dreaming_"


def record_dreaming(
    out: Collector,
    workspace: Workspace,
    promotions: list[tuple[Promotion, Claim]],
    options: Mapping[str, object],
) -> None:
    """Record a workspace's runs and candidates, once it is read, by the deep phase's options."""
    own = (OPENCLAW.name, workspace.owner)
    passages = [
        passage for passage in out.records.passages if (passage.layout, passage.owner) == own
    ]
    runs = runs_in(passages)
    out.records.dreams += [*runs, *diary_in(passages)]
    funnel = _Funnel(out, workspace, passages)
    funnel.add_reported()
    funnel.add_promoted(promotions)
    funnel.score(options, max((run.time for run in runs if run.time), default=None))
    funnel.count_recalls()
    out.records.candidates += funnel.places


class _Funnel:
    def __init__(self, out: Collector, workspace: Workspace, passages: list[Passage]) -> None:
        self._out = out
        self._workspace = workspace
        self._passages = passages
        self.places: dict[Candidate, Place] = {}
        self._by_key: dict[str, Candidate] = {}
        self._by_place: dict[Place, Candidate] = {}
        # Lines move as a note is edited, so a report may know a note by its words alone.
        self._by_text: dict[tuple[str, str], Candidate] = {}
        self._entries = {self._counted(entry): entry for entry in entries_in(passages)}

    def add_reported(self) -> None:
        """Add what the reports list, since a workspace without its database has no counters."""
        picks: Counter[tuple[Candidate, Phase]] = Counter()
        reports = (passage for passage in self._passages if passage.kind == "dream report")
        for report in sorted(reports, key=lambda passage: passage.path):
            for mention in mentions_in(report):
                candidate = self._mentioned(mention)
                picks[candidate, mention.phase] += 1
                if mention.recalls is not None:
                    candidate.recalls = max(candidate.recalls or 0, mention.recalls)
        for candidate in self.places:
            candidate.light_hits = candidate.light_hits or picks[candidate, LIGHT]
            candidate.rem_hits = candidate.rem_hits or picks[candidate, REM]

    def add_promoted(self, promotions: list[tuple[Promotion, Claim]]) -> None:
        # A promotion can be copied to an archive. The one in MEMORY.md comes last, and so counts.
        for promotion, claim in sorted(
            promotions, key=lambda pair: pair[1].view.name == MEMORY.name
        ):
            place = (promotion.source or "", *promotion.source_lines)
            for key in promotion.keys or [""]:
                candidate = self._promoted(key, place, promotion.snippet)
                candidate.claim = claim.id
                candidate.promoted_at = candidate.promoted_at or promotion.day
                candidate.logged_score = _decimal(promotion.score)
                if promotion.recalls is not None:
                    candidate.recalls = max(candidate.recalls or 0, promotion.recalls)
        for _, event in events_in(self._passages, "promotion.applied"):
            for logged in map(as_mapping, as_list(event.get("candidates"))):
                if not (key := as_text(logged.get("key"))):
                    continue
                candidate = self._promoted(key, place_of(logged) or ("", 0, 0), "")
                candidate.promoted_at = to_utc(event.get("timestamp")) or candidate.promoted_at
                candidate.logged_score = number(logged.get("score")) or candidate.logged_score
                if candidate.recalls is None and "recallCount" in logged:
                    candidate.recalls = whole(logged["recallCount"])

    def score(self, options: Mapping[str, object], last_run: datetime | None) -> None:
        """Score and gate each note: a promotion as of its day, the rest as of the last run."""
        entries = list(self._entries.values())
        thresholds = thresholds_for(self._workspace.settings.release, options, entries)
        latest = max(
            filter(None, (last_run, *(entry.last_change for entry in entries))), default=None
        )
        gates: dict[Candidate, list[Gate]] = {}
        for candidate, entry in self._entries.items():
            now = candidate.scored_at = candidate.promoted_at or latest
            parts = score_parts(entry, thresholds, now)
            candidate.score, candidate.parts = total(parts), packed(parts)
            candidate.rules = thresholds.description
            gates[candidate] = ranking_gates(entry, candidate.score, thresholds, now)
            if now and entry.last_change and entry.last_change > now:
                candidate.note = "Its counters rose after it was promoted, and our score uses them."
        waiting = [note for note in gates if note.standing != "promoted"]
        ranked = [note for note in waiting if all(gate.passed for gate in gates[note])]
        ranked.sort(key=lambda note: (-(note.score or 0), -(note.recalls or 0), note.path))
        sources: dict[str, SourceText | None] = {}
        for rank, candidate in enumerate(ranked, start=1):
            if candidate.path not in sources:
                file = self._out.files.get(candidate.path)
                text = file.text if file else None
                sources[candidate.path] = None if text is None else SourceText(text, thresholds)
            in_source = source_gate(self._entries[candidate], sources[candidate.path])
            gates[candidate] += [rank_gate(rank, thresholds), in_source]
        for candidate in waiting:
            is_held = any(gate.passed is False for gate in gates[candidate])
            candidate.standing = "held" if is_held else "ready"
        for candidate, own in gates.items():
            candidate.gates = packed(own)

    def count_recalls(self) -> None:
        """Count the searches that returned a note within wider lines, so under another key."""
        counted: dict[str, Counter[Place]] = defaultdict(Counter)
        for entry in self._entries.values():
            if entry.recalls:
                counted[entry.place[0]][entry.place] += entry.recalls
        logged: dict[str, Counter[Place]] = defaultdict(Counter)
        for _, event in events_in(self._passages, "recall.recorded"):
            if not as_text(event.get("query")).startswith(_INGESTION):
                results = map(as_mapping, as_list(event.get("results")))
                for place in filter(None, map(place_of, results)):
                    logged[place[0]][place] += 1
        for candidate, (path, first, last) in self.places.items():
            around = [
                sum(
                    n for (_, start, end), n in hits[path].items() if start <= last and end >= first
                )
                for hits in (counted, logged)
            ]
            if any(around):
                candidate.recalls = max(candidate.recalls or 0, *around)

    def _counted(self, entry: RecallCounters) -> Candidate:
        candidate = self._new(entry.key, entry.place, entry.snippet)
        candidate.recalls, candidate.promoted_at = entry.recalls, entry.promoted_at
        candidate.light_hits, candidate.rem_hits = entry.light_hits, entry.rem_hits
        if entry.promoted_at:
            candidate.standing = "promoted"
        return candidate

    def _mentioned(self, mention: Mention) -> Candidate:
        known = self._by_text.get((mention.place[0], mention.text))
        return (
            known or self._by_place.get(mention.place) or self._new("", mention.place, mention.text)
        )

    def _promoted(self, key: str, place: Place, text: str) -> Candidate:
        there = self._by_place.get(place)
        if there and key and there.native_id:
            # Those lines were counted under another key, so as another note.
            there = None
        candidate = self._by_key.get(key) or there or self._new(key, place, text)
        candidate.standing = "promoted"
        if key:
            candidate.native_id, self._by_key[key] = key, candidate
        return candidate

    def _new(self, key: str, place: Place, text: str) -> Candidate:
        workspace, (path, first, last) = self._workspace, place
        candidate = Candidate(
            layout=OPENCLAW.name,
            owner=workspace.owner,
            path=path and (workspace.locate(path) or workspace.root + path),
            line=first or None,
            end_line=last or None,
            native_id=key or None,
            text=text,
        )
        self.places[candidate] = place
        if key:
            self._by_key[key] = candidate
        if path:
            self._by_place[place] = self._by_text[path, text] = candidate
        return candidate


def _decimal(text: str | None) -> float | None:
    try:
        return number(float(text or ""))
    except ValueError:
        return None
