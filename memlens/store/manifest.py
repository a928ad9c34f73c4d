"""The small JSON file that describes a snapshot and names its two database files."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from memlens.language.sentences import count
from memlens.store.json_store import JsonStore

FORMAT = 1
# The `analysed_with` of a preview, which is never stored.
UNANALYSED = "nothing"


@dataclass(frozen=True)
class PastedList:
    text: str = ""
    # The ids of the memories that only an earlier list held.
    retired: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format: int = FORMAT
    name: str
    imported_at: str
    sources: list[str]
    layouts: list[str]
    claims: int
    messages: int
    # The same when unchanged content is imported again.
    fingerprint: str
    # Paths relative to the manifest. A new analysis is a new file, switched to by a new manifest.
    records: str
    analysis: str
    analysed_with: str
    # The current claims that count as memories. An older manifest does not say.
    memories: int | None = None
    # The titles of the views that its plain files fill, such as notes or a pasted list.
    plain_views: list[str] = field(default_factory=list)
    # The layout that the person said it has.
    read_as: str | None = None
    # The name of the snapshot of which this is an earlier version.
    version_of: str | None = None
    # By which old addresses still find it.
    former_names: list[str] = field(default_factory=list)
    # What undoing the last paste brings back.
    before_paste: PastedList | None = None

    @property
    def size(self) -> str:
        """How much it remembers, in words."""
        if self.memories is None:
            return count(self.claims, "entry", "entries")
        return count(self.memories, "memory", "memories")

    @property
    def is_analysed(self) -> bool:
        return self.analysed_with != UNANALYSED

    @property
    def local_minute(self) -> str:
        """When it was imported, by this computer's clock."""
        return f"{datetime.fromisoformat(self.imported_at).astimezone():%Y-%m-%d %H:%M}"

    @property
    def paths(self) -> list[Path]:
        """Where it was read from. An upload has no sources, and a pulled service's is no path."""
        return [path for path in map(Path, self.sources) if path.is_absolute()]

    @property
    def folder(self) -> str:
        return Path(self.records).parent.name

    @property
    def model_answers(self) -> str:
        """The path of what the models answered, if they were asked. It goes with the snapshot."""
        return f"{self.folder}/memo.npz"

    def renamed(self, name: str) -> "Manifest":
        return replace(self, name=name)

    def save(self, path: Path) -> None:
        _store(path).write(self)


def read_manifest(path: Path) -> Manifest:
    return _store(path).read()


def _store(path: Path) -> JsonStore[Manifest]:
    return JsonStore(path, Manifest, "Remove the snapshot and import it again.", FORMAT)
