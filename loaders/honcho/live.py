"""Honcho as a live target. It has no clone, so a scratch workspace is built from the export."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from memlens.errors import AnswerError, MemlensError
from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_text
from memlens.reading.export import Export
from memlens.reading.service import Service, segment
from memlens.runtime.progress import silent
from memlens.store import choices
from memlens.vendor.live.copying import choose, masking_for
from memlens.vendor.live.masked_data import masked_data
from memlens.vendor.live.programs import wait_until
from memlens.vendor.live.target import Bench, Reply, Target, Turns, with_earlier

from ..replies import Row, rows_of
from ..service_calls import GoneError
from .calls import CALLER, send
from .layout import BATCH, HONCHO
from .peers import Roles, roles_in
from .pull import PULL
from .workspace import Pair, Workspace, by_workspace, find_files, gather, pair_of

CLEAN_UP_SECONDS = 30
_REBUILT = (
    "Honcho cannot clone a workspace, so the copy was rebuilt from the export. Its conclusions are "
    "all explicit and dated today, and the workspace's own settings and summaries are left out."
)
_LATE = (
    "Honcho holds a short message for up to 30 minutes, unless its server has "
    "DERIVER_FLUSH_ENABLED=true. It had not processed this one"
)
_NOTHING_DRAWN = (
    "Honcho drew no conclusion from the correction. It does not report a failure of its model, so "
    "check its log."
)


class Server:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.address = (bench.options.service or "").strip().rstrip("/")
        self._roles = Roles("user", frozenset())
        self._observers = ["user"]

    def copy(self, export: Export, owner: str | None) -> "ScratchWorkspace":
        groups = by_workspace(export, find_files(export))
        name = choose({name: name for name in groups}, owner, "Honcho workspace")
        out = Collector(export, silent)
        out.answers = choices.stored()
        source = gather(out, name, groups[name])
        self._roles = roles = roles_in(out, source)
        if not (person := roles.person):
            raise MemlensError("It is not clear which peer is you. Say so with: memlens choose")
        watching = {observer for observer, observed in source.pairs() if observed == person}
        self._observers = [*sorted(watching & roles.assistants), person]
        self.bench.note(_REBUILT)
        self.bench.note(f"It was told as “{person}”, and “{self._observers[0]}” was asked.")
        mask = masking_for(self.bench, export, groups[name]).text
        memory = self._created()
        memory.fill(source, lambda text: masked_data(text, mask))
        return memory

    def holding(self, facts: Sequence[str]) -> "ScratchWorkspace":
        memory = self._created()
        pair = {"observer_id": memory.observers[0], "observed_id": memory.person}
        memory.add("conclusions", [pair | {"content": fact} for fact in facts])
        return memory

    def call(self, method: str, route: str, body: object = None) -> Row:
        timeout = self.bench.options.timeout
        return CALLER.cancellable(
            self.bench, lambda: send(self.address, method, route, body, timeout)
        )

    def _created(self) -> "ScratchWorkspace":
        name, person = self.bench.scratch.reserve(HONCHO.name, self.address), self._observers[-1]
        # Nothing but the correction, and a dream that was asked for, may change the copy.
        settings = {"summary": {"enabled": False}, "dream": {"enabled": self.bench.options.refresh}}
        self.call("POST", "", {"id": name, "configuration": settings})
        roles = dict.fromkeys(sorted(self._roles.assistants), "assistant") | {person: "user"}
        for peer, role in roles.items():
            self.call("POST", f"/{name}/peers", {"id": peer, "metadata": {"role": role}})
        return ScratchWorkspace(self, name, self._observers)


class ScratchWorkspace:
    def __init__(self, server: Server, name: str, observers: list[str]) -> None:
        self.server, self.name = server, name
        # The assistants that observe the person, and then the person. The first one is asked.
        self.observers, self.person = observers, observers[-1]

    def fill(self, source: Workspace, mask: Callable[[str], str]) -> None:
        def pair(row: Row) -> Pair:
            observer, observed = pair_of(row)
            return observer or self.person, observed or self.person

        for peer in sorted({peer for both in source.pairs() for peer in both if peer}):
            self._call("POST", "peers", {"id": peer})
        sessions: dict[str, list[Row]] = defaultdict(list)
        for _, row in source.in_time("messages"):
            time = to_utc(row.get("created_at"))
            said = {"peer_id": pair(row)[0], "content": mask(as_text(row.get("content")))}
            said_at = {"created_at": time and f"{time.isoformat()}Z"}
            sessions[str(row.get("session_id"))].append(said | said_at)
        for session, messages in sessions.items():
            peers: Row = {peer: {} for peer in (row["peer_id"] for row in messages)}
            # What was drawn from these is copied, and must not be drawn again.
            settings = {"reasoning": {"enabled": False}}
            self._call(
                "POST", "sessions", {"id": session, "peers": peers, "configuration": settings}
            )
            self.add("messages", messages, f"sessions/{segment(session)}/")
        conclusions = [
            {
                "content": mask(text),
                "observer_id": pair(row)[0],
                "observed_id": pair(row)[1],
                "session_id": origin
                if (origin := as_text(row.get("session_id"))) in sessions
                else None,
            }
            for _, row in source.in_time("conclusions")
            if (text := as_text(row.get("content")))
        ]
        self.add("conclusions", conclusions)
        for _, row in source.of("card"):
            if card := [mask(as_text(line)) for line in as_list(row.get("peer_card"))]:
                observer, observed = map(segment, pair(row))
                self._call("PUT", f"peers/{observer}/card?target={observed}", {"peer_card": card})

    def add(self, kind: str, rows: list[Row], under: str = "") -> None:
        for start in range(0, len(rows), BATCH):
            self._call("POST", under + kind, {kind: rows[start : start + BATCH]})

    def tell(self, message: str) -> str:
        session, earlier = f"correction-{uuid4().hex}", self._conclusion_count()
        peers = {peer: {"observe_me": True, "observe_others": True} for peer in self.observers}
        self._call("POST", "sessions", {"id": session, "peers": peers})
        said = {"messages": [{"peer_id": self.person, "content": message}]}
        self._await_work(f"sessions/{session}/messages", said, _LATE)
        if self._conclusion_count() == earlier:
            self.server.bench.note(_NOTHING_DRAWN)
        for observer in self.observers if self.server.bench.options.refresh else ():
            dream = {"observer": observer, "observed": self.person, "dream_type": "omni"}
            self._await_work("schedule_dream", dream, "Honcho had not finished its dream")
        return ""

    def ask(self, question: str, earlier: Turns) -> Reply:
        body = {"query": with_earlier(question, earlier, self.server.bench), "target": self.person}
        reply = self._call("POST", f"peers/{segment(self.observers[0])}/chat", body)
        return Reply(as_text(reply.get("content")))

    def export(self, folder: Path) -> None:
        headers = PULL.headers(key) if (key := CALLER.key()) else {}
        service = Service(self.server.address, headers, PULL.key_variable)
        try:
            for number, (kind, reply) in enumerate(PULL.fetch(service, self.name)):
                self.server.bench.tick()
                (folder / f"{kind}-{number:05}.json").write_text(
                    json.dumps(reply), encoding="utf-8"
                )
        except MemlensError as error:
            raise AnswerError(str(error)) from error

    def _await_work(self, route: str, body: Row, late: str) -> None:
        def queue() -> tuple[int, int]:
            status = self._call("GET", "queue/status")
            return status.get("completed_work_units", 0), status.get("total_work_units", 0)

        def is_done() -> bool:
            # Work is queued after the reply, so an idle queue alone proves nothing.
            completed, total = queue()
            return earlier < completed == total

        earlier, _ = queue()
        self._call("POST", route, body)
        wait_until(self.server.bench, is_done, late)

    def _conclusion_count(self) -> object:
        return self._call("POST", "conclusions/list?size=1", {}).get("total")

    def _call(self, method: str, route: str, body: object = None) -> Row:
        return self.server.call(method, f"/{self.name}/{route}", body)


def delete_workspace(address: str, name: str) -> None:
    def call(method: str, route: str, body: object = None) -> Row:
        return send(address, method, f"/{segment(name)}{route}", body, CLEAN_UP_SECONDS)

    def sessions_left() -> set[str]:
        page = call("POST", f"/sessions/list?size={BATCH}", {})
        return {as_text(row.get("id")) for row in rows_of(page, "items")} - deleted

    deleted: set[str] = set()
    with suppress(GoneError):
        # Honcho refuses to delete a workspace that has sessions.
        while sessions := sessions_left():
            for session in sessions:
                with suppress(GoneError):
                    call("DELETE", f"/sessions/{segment(session)}")
            deleted |= sessions
        call("DELETE", "")


TARGET = Target(
    name=HONCHO.name,
    title=HONCHO.title,
    start=Server,
    needs=("service",),
    takes=("refresh",),
    remove=delete_workspace,
)
