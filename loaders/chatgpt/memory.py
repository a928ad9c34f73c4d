"""Replays the traces in order of time, to give each part of memory its entries and history."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import timedelta

from memlens.reading.collector import Collector
from memlens.reading.decode import as_text
from memlens.records import Claim, Recall, View

from ..history import HistoryEntry, MemoryHistory, Wording, chat_history, loose_key, store
from .instructions import CustomInstructions
from .layout import CHATS, PROJECT, SAVED, SUMMARY
from .lists import snapshot_wordings
from .traces import Call, Chat, CitedMemory, Instructions, SentList, Traces, time_of
from .writes import apply_call, context_of

_CHAT_ADDRESS = re.compile(r"/c/([\w-]+)")


class MemoryReplay:
    def __init__(self, out: Collector, traces: Traces) -> None:
        self._out = out
        self._traces = traces
        self._histories: dict[tuple[View, str | None], MemoryHistory] = defaultdict(chat_history)
        self._instructions = CustomInstructions()
        self._by_native_id: dict[str, HistoryEntry] = {}
        self._excerpts: dict[tuple[str, str], Claim] = {}

    def replay(self) -> None:
        for trace in sorted(self._traces.gathered, key=lambda trace: trace.clock):
            if isinstance(trace, Call):
                apply_call(self._saved(trace.chat), trace)
            elif isinstance(trace, SentList):
                self._observe(trace)
            elif isinstance(trace, Instructions):
                self._instructions.observe(trace)
            elif isinstance(trace, CitedMemory):
                self._follow(trace)

    def settle(self, wordings: list[Wording], path: str) -> None:
        """Take a downloaded list as the present state of the saved memories."""
        history = self._histories[SAVED, None]
        newest = max((wording.time for wording in wordings if wording.time), default=None)
        before = history.present_in_order()
        history.settle(wordings, path)
        # The file does not say when it was downloaded, so a later write may have missed it.
        for entry in before:
            dated = newest and entry.written_at and entry.written_at - newest > timedelta(days=1)
            if dated and entry not in history.present and not entry.successor:
                history.present.add(entry)
                entry.doubt = f"It is not in {path}, but is newer than everything there."

    def store(self) -> None:
        self._instructions.store(self._out)
        for (view, project), history in self._histories.items():
            if not history.is_empty:
                for _, claim in store(self._out, self._out.use(view), history):
                    claim.project = project

    def _saved(self, chat: Chat) -> MemoryHistory:
        return self._histories[PROJECT if chat.project else SAVED, chat.project]

    def _observe(self, trace: SentList) -> None:
        # Emptiness proves no deletion: shared chats have their snapshots blanked.
        if wordings := snapshot_wordings(trace.message.text, context_of(trace.chat.project)):
            for entry in self._saved(trace.chat).observe(wordings, time_of(trace), trace.chat.path):
                entry.uses.append((trace.message.id, "sent"))

    def _follow(self, trace: CitedMemory) -> None:
        citation = trace.citation
        kind = as_text(citation.get("conversation_context_type"))
        label = as_text(citation.get("attribution")).lower()
        snippet = " ".join(as_text(citation.get("snippet")).split())
        entries: list[HistoryEntry] = []
        if not snippet:
            known = self._by_native_id.get(as_text(citation.get("memory_id")))
            entries = [known] if known else []
        elif kind == "past_conversation" or label == "past chat":
            self._cite_chat(trace, snippet)
        elif kind == "user_instructions" or "instructions" in label:
            entries = self._instructions.quoted_in(snippet) or self._instructions.sight(
                snippet, trace.chat.path, trace.message.native_id or ""
            )
        elif "memory" in (kind or label):
            entries = [self._cite_memory(trace, snippet, kind == "general_memory")]
        for entry in entries:
            entry.uses.append((trace.message.id, "cited"))

    def _cite_memory(self, trace: CitedMemory, snippet: str, is_general: bool) -> HistoryEntry:
        history = self._saved(trace.chat)
        known = history.find(snippet) or _starting_with(history, snippet)
        if is_general and not known and not trace.chat.project:
            history = self._histories[SUMMARY, None]
            known = history.find(snippet)
        if not known:
            # The answer repeats a memory that it was given, so it cannot be that memory's source.
            trace.message.from_memory = True
        wording = (
            known.wording if known else Wording(snippet, context=context_of(trace.chat.project))
        )
        if known and trace.deleted and known not in history.present:
            return known
        entry = history.sight(wording, time_of(trace), trace.chat.path)
        if trace.deleted:
            entry.doubt = "An answer's citation of it is marked as deleted."
        if name := as_text(trace.citation.get("memory_id")):
            entry.wording = replace(entry.wording, native_id=name)
            earlier = self._by_native_id.get(name)
            # An id can pass from one part of memory to another.
            for holder in self._histories.values():
                if earlier and earlier is not entry and earlier in holder.present:
                    holder.lose(earlier, time_of(trace), successor=entry)
            self._by_native_id[name] = entry
        return entry

    def _cite_chat(self, trace: CitedMemory, snippet: str) -> None:
        """Store a cited excerpt as an event: a dated record of what was said, not a belief."""
        address = _CHAT_ADDRESS.search(as_text(trace.citation.get("url")))
        session, out = address[1] if address else "", self._out
        if (claim := self._excerpts.get((session, snippet))) is None:
            claim = self._excerpts[session, snippet] = out.claim(
                out.use(CHATS),
                trace.chat.path,
                snippet,
                mark="event",
                context=as_text(trace.citation.get("title")) or None,
                note="An excerpt of an earlier chat, as an answer cited it.",
            )
            if session:
                gone = (
                    "The chat that it comes from is not in the export, and may have been deleted."
                )
                problem = None if session in self._traces.sessions else gone
                out.cite(claim, "session", session, problem=problem)
            else:
                trace.message.from_memory = True
        out.records.recalls.append(Recall(message=trace.message.id, claim=claim.id, how="cited"))


def _starting_with(history: MemoryHistory, snippet: str) -> HistoryEntry | None:
    """The memory that a shortened snippet opens."""
    if not snippet.endswith(("…", "...")) or not (start := loose_key(snippet.rstrip("…."))):
        return None
    present = history.present_in_order()
    return next((entry for entry in present if entry.key.startswith(start)), None)
