"""Holographic's recall and Hermes's session search. Both run on SQLite's full-text index."""

import re
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterable, Sequence

from memlens.prompting import Entry, Found, Line, Search, Settings
from memlens.records.packing import storable

from .settings import DEFAULT_MIN_TRUST

MOST_FACTS = 5
MOST_SESSIONS = 3
_MESSAGES_RANKED = 300
_PUNCTUATION = ".,;:!?\"'()[]{}#@<>"
_COMMON_WORD = re.compile(
    r"a|about|above|after|again|all|am|an[dy]?|are|as|at|be|because|been|before|being|between|both"
    r"|but|by|can|could|did|do|does|doing|don|down|during|each|few|for|from|further|ha[ds]|have"
    r"|having|he|her[es]?|herself|him|himself|his|how|i[fnst]?|into|its|itself|just|me|more|most"
    r"|my|myself|no[rtw]?|off?|on|once|only|or|other|ours?|ourselves|out|over|own|same|she|should"
    r"|so|some|such|tha[nt]|the[mny]?|theirs?|themselves|there|these|this|those|through|too?|under"
    r"|until|up|very|was|we|were|what|when|where|which|while|whom?|why|will|with|would|you|yours?"
    r"|yourself|yourselves"
)


class _FullText:
    def __init__(self, rows: Iterable[tuple[str, str]]) -> None:
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._lock = threading.Lock()
        weakref.finalize(self, self._database.close)
        self._database.execute("CREATE VIRTUAL TABLE texts USING fts5(content, tags)")
        self._database.executemany("INSERT INTO texts VALUES (?, ?)", rows)

    def ranked(self, query: str) -> list[tuple[int, float]]:
        """Each matching row's number and BM25 score, best first. Bad syntax finds nothing."""
        select = "SELECT rowid - 1, -rank FROM texts WHERE texts MATCH ? ORDER BY rank"
        with self._lock:
            try:
                return self._database.execute(select, [storable(query)]).fetchall()
            except sqlite3.OperationalError:
                return []


def _index_facts(facts: Sequence[Entry], settings: Settings) -> Callable[[str], Found]:
    index = _FullText((storable(fact.text), fact.tags or "") for fact in facts)
    least = float(settings.get("min_trust", DEFAULT_MIN_TRUST))
    trust = [0.5 if fact.trust is None else fact.trust for fact in facts]
    # The vector term hardly varies between facts, so its usual value stands in for it.
    by_rank, by_words, by_vector = (0.4, 0.3, 0.15) if "vectors" in settings else (0.6, 0.4, 0)

    def recall(question: str) -> Found:
        words = (re.sub(r'["()*^:+-]', "", word) for word in _words(question))
        wanted = [f'"{word}"' for word in words if word[1:] and not _COMMON_WORD.fullmatch(word)]
        matches = index.ranked(" OR ".join(wanted) or question)
        shortlist = dict([hit for hit in matches if trust[hit[0]] >= least][: MOST_FACTS * 3])
        best, asked = max([1e-6, *shortlist.values()]), set(_words(question))

        def score(number: int) -> float:
            own = {*_words(facts[number].text), *_words(facts[number].tags or "")}
            shared = len(asked & own) / max(1, len(asked | own))
            relevance = by_rank * shortlist[number] / best + by_words * shared + by_vector
            return relevance * trust[number]

        chosen = sorted(shortlist, key=score, reverse=True)[:MOST_FACTS]
        return Found(
            [Line(number, f"- [{trust[number]:.1f}] {facts[number].text}") for number in chosen],
            {
                number: f"It matches, but only the best {MOST_FACTS} are recalled."
                for number, _ in matches
                if number not in chosen and trust[number] >= least
            },
        )

    return recall


def _index_messages(messages: Sequence[Entry], _settings: Settings) -> Callable[[str], Found]:
    index = _FullText((storable(message.text), "") for message in messages)

    def search(question: str) -> Found:
        # The model writes the query. The question's own content words stand in for that.
        words = [word for word in _words(question) if not _COMMON_WORD.fullmatch(word)]
        query = " ".join('"{}"'.format(word.replace('"', " ")) for word in words)
        firsts: dict[str | None, int] = {}
        matches = [number for number, _ in index.ranked(query)]
        for number in matches[:_MESSAGES_RANKED]:
            firsts.setdefault(messages[number].context, number)
        shown = dict(list(firsts.items())[:MOST_SESSIONS])
        return Found(
            [Line(number, messages[number].text) for number in shown.values()],
            {
                number: "It matches, and its conversation is found."
                if messages[number].context in shown
                else f"It matches, but only {MOST_SESSIONS} conversations are returned."
                for number in set(matches) - set(shown.values())
            },
        )

    return search


def _words(text: str) -> list[str]:
    return [bare for word in text.lower().split() if (bare := word.strip(_PUNCTUATION))]


FACT_RECALL = Search(
    method="Holographic finds facts that have one of the message's words, spelt the same, and "
    "ranks them by match and trust. If the store has vectors, close ranks may differ here. "
    "The plug-in that replaces it in Hermes 0.22 also matches other forms of a word.",
    index=_index_facts,
    exact=lambda settings: not {"vectors", "plugin"} & settings.keys(),
    automatic=True,
)
SESSION_SEARCH = Search(
    method="Hermes finds messages that have every word of the query, spelt the same, and returns "
    "three conversations. The model writes its own query; the question's words stand in for it.",
    index=_index_messages,
)
SKILL_CHOICE = Search(
    method="The model opens a skill if its description seems to fit. memlens matches keywords."
)
