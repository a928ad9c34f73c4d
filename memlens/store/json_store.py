"""The one way in which memlens keeps a JSON document: with its format, locked, and atomically."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from memlens.errors import MemlensError, cannot_save
from memlens.runtime.home import write_atomically

LOCK_SECONDS = 60

Document = TypeVar("Document")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class NewerFormatError(MemlensError):
    """A stored file that only a later memlens can read."""


@dataclass(frozen=True)
class JsonStore(Generic[Document]):
    """A file that holds one dataclass or pydantic model. A damaged one is never written over."""

    path: Path
    shape: type[Document]
    # What the person can do if the file is damaged.
    advice: str = ""
    format: int = 1

    def read(self) -> Document:
        try:
            stored = json.loads(self.path.read_bytes())
            if stored["format"] > self.format:
                raise NewerFormatError(
                    f"{self.path} was stored by a newer memlens. Upgrade to open it."
                )
            document: Document = _adapter(self.shape).validate_python(stored)
        except OSError as error:
            raise MemlensError(f"Cannot read {self.path}: {error.strerror}.") from error
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise MemlensError(f"{self.path} is damaged. {self.advice}") from error
        return document

    def read_or_new(self) -> Document:
        """The document, or a new one if there is no file. Its fields must all have defaults."""
        return self.read() if self.path.exists() else self.shape()

    def write(self, document: Document) -> None:
        try:
            write_atomically(self.path, self._text(document))
        except OSError as error:
            raise cannot_save(self.path.parent, error) from error

    @contextmanager
    def changing(self) -> Iterator[Document]:
        """The document, which is saved when the block ends without an error."""
        folder = self.path.parent
        try:
            with FileLock(folder / f"{folder.name}.lock", timeout=LOCK_SECONDS, mode=0o600):
                # The lock is the folder's, so any partial file was left by a killed program.
                for abandoned in folder.glob("*.partial"):
                    abandoned.unlink()
                before = self._text(document := self.read_or_new())
                yield document
                if (after := self._text(document)) != before:
                    write_atomically(self.path, after)
        except Timeout as error:
            problem = f"Another memlens is still saving {self.path}. Try again."
            raise MemlensError(problem) from error
        except OSError as error:
            raise cannot_save(folder, error) from error

    def _text(self, document: Document) -> str:
        fields = _adapter(self.shape).dump_python(document, mode="json")
        return json.dumps({"format": self.format} | fields, indent=1)
