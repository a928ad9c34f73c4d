"""Scratch banks on a running server. The person's own bank is only ever cloned."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from memlens.errors import AnswerError, MemlensError
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.reading.export import Export, open_paths
from memlens.reading.service import segment
from memlens.vendor.live.programs import wait_until
from memlens.vendor.live.target import Bench, Reply, Turns, with_earlier

from ..replies import Row, rows_of
from .calls import CALLER, route
from .layout import HINDSIGHT
from .restoring import repack

CLEAN_UP_SECONDS = 30
_UNFINISHED = ("pending", "processing")


def delete_bank(address: str, name: str) -> None:
    CALLER.send(address, "DELETE", route(name), CLEAN_UP_SECONDS)


class Server:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.key = bench, CALLER.key()
        self.address = (bench.options.service or "").strip().rstrip("/")
        self.call("GET", "/health")

    def copy(self, export: Export, owner: str | None) -> "Bank":
        if not (own := self.bench.options.bank):
            return self._restored(repack(self.bench, export, owner))
        # A clone holds the bank's secrets, so it serves only to get a zip that can be masked.
        with self.bench.scratch.passing_folder() as folder:
            self.clone(own).export(folder)
            with open_paths([folder], frozenset()) as cloned:
                return self._restored(repack(self.bench, cloned, None))

    def _restored(self, archive: Path) -> "Bank":
        # A restore is recorded against a bank that exists already.
        host, bank = self._created(), self._reserved()
        with archive.open("rb") as stream:
            request = {"params": {"target_bank_id": bank.name}, "files": {"file": stream}}
            self._make(
                host.name, self.call("POST", route(host.name, "/transfer/import"), **request)
            )
        return bank

    def holding(self, facts: Sequence[str]) -> "Bank":
        bank = self._created()
        if facts:
            bank.tell("\n".join(facts))
        return bank

    def clone(self, source: str) -> "Bank":
        bank = self._reserved()
        target = {"target_bank_id": bank.name}
        self._make(source, self.call("POST", route(source, "/clone"), params=target))
        # A clone inherits webhooks, and its first write would call them.
        while hooks := bank.rows("/webhooks"):
            for hook in hooks:
                bank.call("DELETE", f"/webhooks/{segment(hook.get('id'))}")
        return bank

    def download(self, method: str, path: str, **request: Any) -> Any:
        call = partial(
            CALLER.send, self.address, method, path, self.bench.options.timeout, **request
        )
        return CALLER.cancellable(self.bench, call)

    def call(self, method: str, path: str, **request: Any) -> Row:
        try:
            return as_mapping(self.download(method, path, **request).json())
        except ValueError as error:
            raise AnswerError("That is not a Hindsight server. Check --service.") from error

    def finish(self, bank: str, started: Row) -> Row:
        """Wait for one operation, and return its record."""
        path, state = route(bank, f"/operations/{segment(started.get('operation_id'))}"), {}

        def has_ended() -> bool:
            state.update(self.call("GET", path))
            return state.get("status") not in _UNFINISHED

        wait_until(self.bench, has_ended, "Hindsight had not copied the bank")
        if state.get("status") != "completed":
            raise AnswerError(f"Hindsight could not copy the bank: {state.get('error_message')}")
        return state

    def _make(self, host: str, started: Row) -> None:
        try:
            self.finish(host, started)
        except BaseException:
            # A bank that is still being made would appear after the clean-up had deleted it.
            brief = replace(self.bench.options, timeout=CLEAN_UP_SECONDS)
            with suppress(MemlensError):
                Server(Bench(brief, self.bench.scratch)).finish(host, started)
            raise

    def _reserved(self) -> "Bank":
        return Bank(self, self.bench.scratch.reserve(HINDSIGHT.name, self.address))

    def _created(self) -> "Bank":
        bank = self._reserved()
        bank.call("PUT", "", json={})
        return bank


@dataclass(frozen=True)
class Bank:
    server: Server
    name: str

    def call(self, method: str, rest: str, **request: Any) -> Row:
        return self.server.call(method, route(self.name, rest), **request)

    def rows(self, rest: str, key: str = "items", **query: object) -> list[Row]:
        return list(map(as_mapping, as_list(self.call("GET", rest, params=query).get(key))))

    def clone(self) -> "Bank":
        return self.server.clone(self.name)

    def tell(self, message: str) -> str:
        with self.taking_in():
            item = {"content": f"User: {message}"}
            self.call("POST", "/memories", json={"items": [item], "async": True})
        return ""

    def ask(self, question: str, earlier: Turns) -> Reply:
        query = with_earlier(question, earlier, self.server.bench)
        reply = self.call("POST", "/reflect", json={"query": query, "include": {"facts": {}}})
        recalled = self.call("POST", "/memories/recall", json={"query": question})
        used = as_mapping(reply.get("based_on"))
        lists = {f"Reflect's {kind.replace('_', ' ')}": used[kind] for kind in used}
        lists["What recall returns for the question"] = rows_of(recalled, "results")
        context = "\n\n".join(_listed(title, rows) for title, rows in lists.items() if rows)
        return Reply(as_text(reply.get("text")), [("tool", context), ("user", query)])

    def export(self, folder: Path) -> None:
        done = self.server.finish(self.name, self.call("POST", "/transfer/export"))
        link = as_text(as_mapping(done.get("result_metadata")).get("download_url"))
        if not link.startswith("/"):
            raise AnswerError("Hindsight keeps its exports at another address, which is not used.")
        (folder / "hindsight-bank.zip").write_bytes(self.server.download("GET", link).content)

    def document_count(self) -> int:
        return int(self.call("GET", "/documents", params={"limit": 1}).get("total") or 0)

    def wait_for_document(self, earlier_count: int, late: str) -> None:
        def has_come() -> bool:
            return bool(self._operations(*_UNFINISHED)) or self.document_count() > earlier_count

        wait_until(self.server.bench, has_come, late)

    @contextmanager
    def taking_in(self) -> Iterator[None]:
        """Consolidate what the block retains, and refresh the models if that was asked for."""
        failed = {row.get("id") for row in self._operations("failed")}
        yield
        self._settle(failed)
        self.call("POST", "/consolidate")
        self._settle(failed)
        if self.server.bench.options.refresh:
            for model in self.rows("/mental-models", limit=1000):
                self.call("POST", f"/mental-models/{segment(model.get('id'))}/refresh")
            self._settle(failed)

    def _settle(self, failed_before: set[Any]) -> None:
        late = "Hindsight had not processed it"
        wait_until(self.server.bench, lambda: not self._operations(*_UNFINISHED), late)
        for row in self._operations("failed"):
            if row.get("id") not in failed_before:
                cause = as_text(row.get("error_message"))[:300]
                raise AnswerError(f"Hindsight's {row.get('task_type')} failed: {cause}")

    def _operations(self, *statuses: str) -> list[Row]:
        # One list, newest first: between two, an operation could move from one status to the other.
        rows = self.rows("/operations", "operations", limit=100)
        return [row for row in rows if row.get("status") in statuses]


def _listed(title: str, rows: object) -> str:
    texts = (
        as_text(row.get("text") or row.get("content")) for row in map(as_mapping, as_list(rows))
    )
    return "\n".join([f"{title}:", *(f"- {text}" for text in texts)])
