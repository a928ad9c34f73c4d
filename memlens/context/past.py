"""What past answers were really given, where the export recorded it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from memlens.records import Claim, Message, Prompt, Use
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

_RECORDED = """(owner ISNULL OR owner = $1) AND (
    session IN (SELECT session FROM prompts) OR id IN (SELECT message FROM recalls))"""


@dataclass(frozen=True, slots=True)
class Outdated:
    """A memory that a frozen prompt still held after it was corrected or removed."""

    old: Claim
    new: Claim | None
    time: datetime
    # The session in which the change was made, if that is known.
    session: str | None


@dataclass(slots=True)
class Exchange:
    question: Message | None
    answer: Message | None = None
    prompts: list[Prompt] = field(default_factory=list)
    recalled: list[tuple[Claim, Use]] = field(default_factory=list)
    # Text that the software added to the turn, as the model saw it.
    injected: list[Message] = field(default_factory=list)
    outdated: list[Outdated] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class PastSession:
    name: str
    title: str | None
    started: datetime | None
    exchanges: list[Exchange]

    @property
    def frozen(self) -> list[Exchange]:
        """The answers that were given on memory that had already been corrected."""
        return [exchange for exchange in self.exchanges if exchange.outdated]


def past_sessions(
    snapshot: Snapshot, owner: str | None = None, latest: int | None = None
) -> list[PastSession]:
    """The sessions with any such record, or only the `latest` of them. Newest first."""
    held = inventory(snapshot)
    recalls: dict[str, list[tuple[Claim, Use]]] = defaultdict(list)
    for row in snapshot.rows("SELECT DISTINCT message, claim, how FROM recalls ORDER BY ALL"):
        if memory := held.by_id.get(row["claim"]):
            recalls[row["message"]].append((memory, row["how"]))
    prompts: dict[str, list[Prompt]] = defaultdict(list)
    for row in snapshot.rows("FROM prompts WHERE owner ISNULL OR owner = ? ORDER BY time", [owner]):
        prompts[row["session"]].append(Prompt(**row))
    turns: dict[str, list[Message]] = defaultdict(list)
    for row in snapshot.rows(
        f"""FROM messages WHERE (owner ISNULL OR owner = $1) AND NOT undone AND session IN (
               SELECT session FROM messages WHERE {_RECORDED}
               GROUP BY session ORDER BY max(time) DESC NULLS LAST, session LIMIT $2)
           ORDER BY position""",
        [owner, latest],
    ):
        turns[row["session"]].append(Message(**row))
    changes = _changes(snapshot, owner)
    sessions = []
    for name, messages in turns.items():
        exchanges = [
            exchange
            for exchange in _exchanges(messages, recalls)
            if exchange.answer or exchange.recalled
        ]
        for exchange in exchanges:
            _add_prompts(exchange, prompts[name], changes)
        if any(exchange.prompts or exchange.recalled for exchange in exchanges):
            sessions.append(PastSession(name, messages[0].title, messages[0].time, exchanges))
    return sorted(sessions, key=lambda session: session.started or datetime.min, reverse=True)


def recorded_sessions(snapshot: Snapshot, owner: str | None) -> int:
    """How many sessions `past_sessions` reads, if it is not limited to the latest."""
    query = f"SELECT count(DISTINCT session) AS number FROM messages WHERE {_RECORDED}"
    return int(snapshot.rows(query, [owner])[0]["number"])


def _exchanges(
    messages: list[Message], recalls: dict[str, list[tuple[Claim, Use]]]
) -> Iterator[Exchange]:
    exchange = Exchange(None)
    for message in messages:
        opens = message.opens_turn and (exchange.question or exchange.answer)
        if opens or (message.speaker == "system" and exchange.answer and not message.tool):
            yield exchange
            exchange = Exchange(None)
        exchange.recalled += [use for use in recalls[message.id] if use not in exchange.recalled]
        if message.opens_turn:
            exchange.question = message
        elif message.speaker == "system" and message.text:
            exchange.injected.append(message)
        elif message.speaker == "assistant" and message.text and not message.tool:
            exchange.answer = message
    yield exchange


def _add_prompts(exchange: Exchange, prompts: list[Prompt], changes: list[Outdated]) -> None:
    answered, asked = (message and message.time for message in (exchange.answer, exchange.question))
    earlier = [p for p in prompts if not (p.time and answered) or p.time <= answered]
    exchange.prompts = [prompt for prompt in earlier if prompt.time == earlier[-1].time]
    since = asked or answered
    exchange.outdated = [
        change
        for prompt in exchange.prompts
        if prompt.frozen and exchange.answer and since
        for change in changes
        if change.time < since
        and change.old.view.name == prompt.view
        and _holds(prompt, change.old)
        if not (change.new and any(_holds(other, change.new) for other in exchange.prompts))
    ]


def _holds(prompt: Prompt, memory: Claim) -> bool:
    """Whether the prompt has the memory as whole lines: a correction may contain the old words."""
    lines = {line.strip().removeprefix("- ") for line in prompt.text.split("\n")}
    return all(line.strip() in lines for line in memory.text.split("\n"))


def _changes(snapshot: Snapshot, owner: str | None) -> list[Outdated]:
    """Replacements and removals that were logged, then corrections that were only added."""
    held = inventory(snapshot)
    rows = snapshot.rows(
        """SELECT old_claim AS old, claim AS new, w.time, session, 0 AS doubt
           FROM writes w JOIN messages m ON m.id = w.message
           WHERE outcome = 'applied' AND old_claim NOTNULL AND w.time NOTNULL
           UNION ALL
           SELECT dst, src, c.written_at, session, 1
           FROM links JOIN claims c ON c.id = src LEFT JOIN writes w ON w.claim = src
           LEFT JOIN messages m ON m.id = w.message
           WHERE links.kind = 'supersedes' AND c.reach = 'standing' AND c.written_at NOTNULL
           ORDER BY doubt, 3"""
    )
    changes: dict[str, Outdated] = {}
    for row in rows:
        if (old := held.by_id.get(row["old"])) and old.owner in (owner, None):
            new = held.by_id.get(row["new"])
            changes.setdefault(old.id, Outdated(old, new, row["time"], row["session"]))
    return list(changes.values())
