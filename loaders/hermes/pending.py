"""The queue of writes that await the person's approval."""

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_mapping, as_text, parse_json
from memlens.records import Write

from .homes import Home
from .layout import PENDING
from .replay import ACTIONS, operations_in, text_written


def read_pending(out: Collector, home: Home, logged: list[Write]) -> None:
    queued: list[Write] = []
    patched: set[str] = set()
    for path in out.export.under(f"{home.root}pending/memory/"):
        if not path.endswith(".json"):
            continue
        view = out.use(PENDING, home.owner)
        with out.reading(path, view) as file:
            record = as_mapping(parse_json(out.text(file).text))
            payload = as_mapping(record.get("payload"))
            for operation in operations_in(payload):
                if not (action := ACTIONS.get(as_text(operation.get("action")))):
                    continue
                new = text_written(operation, as_text(operation.get("matched_entry")))
                old = as_text(operation.get("old_text")).strip()
                if operation["action"] == "patch":
                    patched.add(old)
                if new or old:
                    write = Write(
                        message="",
                        time=to_utc(record.get("created_at")),
                        layout=view.layout,
                        view=view.name,
                        action=action,
                        outcome="staged",
                        text=old if action == "remove" else new,
                        old_text=old or None,
                        path=path,
                        owner=home.owner,
                    )
                    queued.append(write)
    # Hermes deletes a write from the queue once the person has decided on it.
    waiting = {write.text for write in queued}
    for write in logged if queued else ():
        # The log may not show the rest of the entry that a patch would change.
        is_waiting = write.text in waiting or write.old_text in patched
        write.declined |= write.outcome == "staged" and not is_waiting
    out.records.writes += queued
