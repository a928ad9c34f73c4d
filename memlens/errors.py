"""Errors whose messages are written for the person, naming the cause and the next step."""

from pathlib import Path


class MemlensError(Exception):
    """Bad input or usage."""


class OptionError(MemlensError):
    """An option is missing or wrong. A command that calls it something else can say so."""

    def __init__(self, before: str, option: str, after: str = "") -> None:
        super().__init__(f"{before} ({option}){after}.")
        self._before, self.option, self._after = before, option, after

    def for_option(self, option: str) -> "OptionError":
        return OptionError(self._before, option, self._after)


class NotAnExportError(MemlensError):
    """Nothing in it could be read."""


class DamagedFileError(MemlensError):
    """One file of an export cannot be read. The import goes on without it."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


class AnswerError(MemlensError):
    """A model gave no usable answer. That is inconclusive, never a pass or a failure."""


class AnswererUnavailableError(AnswerError):
    """The model cannot be reached or loaded, so asking it more is pointless."""


def cannot_save(folder: Path, error: Exception) -> MemlensError:
    cause = getattr(error, "strerror", None) or str(error).rstrip(".")
    return MemlensError(
        f"Could not save in {folder}: {cause}. What was stored before is unchanged. "
        "Free some disk space, or set MEMLENS_HOME to another folder."
    )
