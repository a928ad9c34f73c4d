"""Caches a function's results in a `dict`, which is quicker to consult than `lru_cache`."""

from collections.abc import Callable, Hashable
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class LookupTable(dict[Key, Value]):
    def __init__(self, function: Callable[[Key], Value], most: int = 200_000) -> None:
        self._function, self._most = function, most

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._most:
            self.clear()
        self[key] = value = self._function(key)
        return value
