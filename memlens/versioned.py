"""Reads the JSON files under MEMLENS_HOME, each of which states its format."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from memlens.errors import MemlensError


class NewerFormatError(MemlensError):
    """Only a later memlens can read it."""


@contextmanager
def document_at(path: Path, newest: int, advice: str) -> Iterator[dict[str, Any]]:
    """The file's document. Where it has not the shape that the block expects, it is damaged."""
    try:
        document = json.loads(path.read_bytes())
        if document["format"] > newest:
            raise NewerFormatError(f"{path} was stored by a newer memlens. Upgrade to open it.")
        yield document
    except OSError as error:
        raise MemlensError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError) as error:
        raise MemlensError(f"{path} is damaged. {advice}") from error
