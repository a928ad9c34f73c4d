"""Makes Python's collector run rarely, since an export is millions of objects that stay."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_RARELY = 100_000, 50, 100


@contextmanager
def fewer_collections() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(*_RARELY)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def collect_rarely() -> None:
    """Collect rarely from now on. A server calls this once its libraries are loaded."""
    gc.freeze()
    gc.set_threshold(_RARELY[0])
