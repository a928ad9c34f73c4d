"""The one cache of results: what is computed from a snapshot is kept while that is open."""

from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from memlens.store.snapshot import Snapshot

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# For each function and snapshot.
MOST_KEPT = 4

_results: WeakKeyDictionary[Snapshot, dict[str, tuple[RLock, dict[str, Any]]]] = WeakKeyDictionary()


def per_snapshot(
    compute: Callable[Concatenate[Snapshot, Arguments], Result],
) -> Callable[Concatenate[Snapshot, Arguments], Result]:
    """Cache a function of a snapshot. Its other arguments are told apart by `repr`.

    A result must not refer to the snapshot, or neither would ever be freed.
    """
    # By name, since a page defines its functions afresh on every run.
    name = f"{compute.__module__}.{compute.__qualname__}"

    @wraps(compute)
    def cached(snapshot: Snapshot, /, *rest: Arguments.args, **named: Arguments.kwargs) -> Result:
        lock, kept = _results.setdefault(snapshot, {}).setdefault(name, (RLock(), {}))
        key = repr((_identity(list(rest)), named))
        # A page waits for what another thread has begun, and does not do it again.
        with lock:
            if key not in kept:
                kept[key] = compute(snapshot, *rest, **named)
                for oldest in list(kept)[:-MOST_KEPT]:
                    del kept[oldest]
            result: Result = kept[key]
        return result

    return cached


def _identity(argument: object) -> object:
    if isinstance(argument, list):
        return list(map(_identity, argument))
    return argument.manifest if isinstance(argument, Snapshot) else argument
