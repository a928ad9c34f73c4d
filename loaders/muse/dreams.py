"""What Muse's nightly run reports about itself: dreams, outcomes and repair threads."""

import re
from collections.abc import Mapping
from typing import Any

from memlens.language.dates import find_date, to_utc
from memlens.reading.blocks import Document
from memlens.reading.collector import Collector
from memlens.reading.export import name_of
from memlens.records import View
from memlens.records.dreams import Dream

# A YAML record's values, each with the keys that lead to it.
Values = list[tuple[str, str]]


def record_dream(
    out: Collector, view: View, path: str, run: Mapping[str, object], document: Document
) -> None:
    hoisted = run.get("prompt_hoisted")
    _add(
        out,
        view,
        path,
        kind="reflection",
        day=find_date(name_of(path)),
        time=to_utc(run.get("generated_at_utc")),
        text="\n\n".join(block.text for block in document.blocks if block.kind != "comment"),
        window_start=to_utc(run.get("window_since_utc")),
        window_end=to_utc(run.get("window_until_utc")),
        corrections=_count(run.get("rupture_turns")),
        in_prompt=hoisted if isinstance(hoisted, bool) else None,
        **_figures(run, "user_turns"),
    )


def record_guidance(out: Collector, view: View, path: str) -> None:
    _add(out, view, path, kind="guidance")


def record_outcome(out: Collector, view: View, path: str, line: int, values: Values) -> None:
    own = dict(values)
    time = to_utc(own.get("observed_at"))
    fields = {"line": line, "time": time, "verdict": own.get("classification")}
    _add(out, view, path, kind="outcome", **fields, **_figures(own, "eligible_evidence"))


def record_repair(out: Collector, view: View, path: str, line: int, values: Values) -> None:
    """Add a repair thread. None has been published, so its fields are known by their names."""
    handles = [value for key, value in values if "message" in key or value.startswith("message:")]
    labels = [value for key, value in values if "trigger" in key and value not in handles]
    rest = [f"{key}: {value}".removeprefix(": ") for key, value in values if value not in handles]
    text = "; ".join(labels or rest).replace("_", " ")
    fields = {"text": text, "messages": " ".join(handles), "verdict": dict(values).get("status")}
    _add(out, view, path, kind="repair", line=line, **fields)


def _add(out: Collector, view: View, path: str, **fields: Any) -> None:
    out.records.dreams.append(Dream(layout=view.layout, owner=view.owner, path=path, **fields))


def _figures(record: Mapping[str, object], turns_key: str) -> dict[str, float | None]:
    turns, rate = _count(record.get(turns_key)), str(record.get("correction_free_rate"))
    # With no turns to judge, Muse writes a rate of 0, which would read as the worst possible.
    measured = turns != 0 and re.fullmatch(r"0(\.\d+)?|1(\.0+)?", rate)
    return {
        "turns": turns,
        "correction_free_rate": float(rate) if measured else None,
        "open_repairs": _count(record.get("open_repair_threads")),
    }


def _count(value: object) -> int | None:
    return int(str(value)) if re.fullmatch(r"[0-9]{1,9}", str(value)) else None
