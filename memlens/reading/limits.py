"""How much memlens takes on. Each is above what real exports hold; docs/exports.md lists them."""

from dataclasses import dataclass

from memlens.errors import DamagedFileError, MemlensError

MB, GB = 1024**2, 1024**3
MOST_FILES = 200_000
MOST_ARCHIVES = 200
MOST_UNPACKED = 20 * GB
# Chats pack about tenfold, and filler a thousandfold. Small archives are not held to this.
MOST_GROWTH, ANY_GROWTH_UP_TO = 500, 256 * MB
DEEPEST_ARCHIVE = 3
DEEPEST_FOLDER = 64
LONGEST_PATH = 2_000
LARGEST_TEXT = 64 * MB
LONGEST_LINE = 2_000_000
LONGEST_RECORD = 256 * MB
LARGEST_YAML = 4 * MB
DEEPEST_YAML = 100

RECORD_TOO_LONG = f"One record of it is over the limit of {LONGEST_RECORD // MB} MB."
TOO_DEEP = "It is nested too deeply: the limit is several hundred levels."


def check_lines(text: str) -> None:
    for number, line in enumerate(text.split("\n"), start=1):
        if len(line) > LONGEST_LINE:
            limit = f"{LONGEST_LINE:,} characters"
            raise DamagedFileError(f"One of its lines is over the limit of {limit}.", number)


class LimitError(MemlensError):
    """The export as a whole is over a limit."""


@dataclass(slots=True)
class Allowance:
    """What one export has used, over all its folders and the archives inside its archives."""

    files: int = 0
    archives: int = 0
    # The size on disk of the outermost archives.
    packed: int = 0
    unpacked: int = 0

    def open_archive(self, name: str, size_on_disk: int) -> None:
        self.archives += 1
        self.packed += size_on_disk
        if self.archives > MOST_ARCHIVES:
            raise LimitError(
                f"With {name}, the export is over the limit of {MOST_ARCHIVES} archives. "
                "Unpack those that you need, and import the folder."
            )

    def take(self, container: str, unpacked: int = 0, files: int = 1) -> None:
        self.files += files
        self.unpacked += unpacked
        if self.files > MOST_FILES:
            raise LimitError(
                f"{container} holds more than the limit of {MOST_FILES:,} files. "
                "Choose the assistant's own folder."
            )
        if self.unpacked > MOST_UNPACKED:
            limit = f"{MOST_UNPACKED // GB} GB"
        elif self.unpacked > max(ANY_GROWTH_UP_TO, MOST_GROWTH * self.packed):
            limit = f"{MOST_GROWTH} times its own size"
        else:
            return
        raise LimitError(
            f"{container} unpacks to more than the limit of {limit}. "
            "If you trust it, unpack it yourself and import the folder."
        )
