"""Mem0 as a live target: its library, in the person's own Python, on a scratch store."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memlens.errors import AnswerError, MemlensError
from memlens.reading.decode import as_text
from memlens.reading.export import Export
from memlens.vendor.live.copying import choose, masking_for
from memlens.vendor.live.masked_data import masked_data
from memlens.vendor.live.programs import confined, find_program, run
from memlens.vendor.live.target import KEY_VARIABLE, Bench, Reply, Target, Turns, model_key

from ..replies import Row, has, rows_of
from .layout import MEM0
from .store import LIST_KEYS, find_files

_INSTALL = "Mem0 needs a Python in which you have run: pip install mem0ai."
_WORKER = Path(__file__).with_name("live_worker.py")
_NOBODY = "user"


class _Driver:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self._python = find_program(bench, MEM0.name, "python3", _INSTALL)
        if not self.work("check", bench.scratch.folder(), _NOBODY):
            raise MemlensError(f"{_INSTALL} Name it with --program; {self._python[0]} has no mem0.")

    def copy(self, export: Export, owner: str | None) -> "_Store":
        lists = (rows_of(export.json(path), *LIST_KEYS) for path in find_files(export))
        rows = {row["id"]: row for rows in lists if has(rows, "id", "memory") for row in rows}
        users = {id_: as_text(row.get("user_id")) or _NOBODY for id_, row in rows.items()}
        user = choose({name: name for name in users.values()}, owner, "user's list of memories")
        self.bench.note("Mem0 gives no answers: the model was asked with what its search returned.")
        masking = masking_for(self.bench, export, list(find_files(export)))
        own = [masked_data(row, masking.text) for id_, row in rows.items() if users[id_] == user]
        return self._filled(user, own)

    def holding(self, facts: Sequence[str]) -> "_Store":
        return self._filled(_NOBODY, [{"memory": fact} for fact in facts])

    def work(self, action: str, store: Path, user: str, **details: object) -> Any:
        options = self.bench.options
        job = {"action": action, "store": str(store), "user": user, **details}
        job |= {name: getattr(options, name) for name in ("base_url", "model", "embedding_model")}
        with self.bench.scratch.passing_folder() as empty:
            (empty / "job.json").write_text(json.dumps(job), "utf-8")
            own = {"MEM0_TELEMETRY": "False", "MEM0_DIR": str(empty), KEY_VARIABLE: model_key()}
            command = [*self._python, "-I", str(_WORKER)]
            run(self.bench, "Mem0", command, confined(empty, own), empty)
            try:
                return json.loads((empty / "result.json").read_bytes())
            except (OSError, ValueError) as error:
                raise AnswerError(f"{self._python[0]} gave no result. {_INSTALL}") from error

    def _filled(self, user: str, rows: list[Row]) -> "_Store":
        store = _Store(self, self.bench.scratch.folder(), user)
        self.work("fill", store.folder, user, rows=rows)
        return store


@dataclass(frozen=True)
class _Store:
    driver: _Driver
    folder: Path
    user: str

    def tell(self, message: str) -> str:
        self.driver.work("tell", self.folder, self.user, message=message)
        return ""

    def ask(self, question: str, earlier: Turns) -> Reply:
        reply = self.driver.work("ask", self.folder, self.user, message=question, earlier=earlier)
        return Reply(as_text(reply["text"]), [(role, text) for role, text in reply["given"]])

    def export(self, folder: Path) -> None:
        for name in ("get_all.json", "history.db"):
            shutil.copyfile(self.folder / name, folder / name)


TARGET = Target(
    name=MEM0.name,
    title=MEM0.title,
    start=_Driver,
    needs=("base_url", "model", "embedding_model"),
    takes=("program",),
)
