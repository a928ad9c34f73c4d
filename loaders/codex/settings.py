"""The switches in config.toml that decide which memory a session gets."""

import tomllib
from dataclasses import dataclass

from memlens.errors import DamagedFileError
from memlens.reading.collector import Collector
from memlens.reading.decode import as_mapping, as_text

from .homes import Home
from .layout import FOLDERS, INSTRUCTIONS


@dataclass(frozen=True, slots=True)
class Switches:
    # None if the file leaves it to Codex's default.
    enabled: bool | None = True
    used: bool = True
    generated: bool = True
    version: str = ""
    is_assumed: bool = True

    def why_unused(self, home: Home, folder: str) -> str | None:
        if self.enabled is False or not self.used:
            name = "memories.use_memories" if self.used is False else "features.memories"
            return f"config.toml switches {name} off, so no session gets it."
        if home.root is None:
            return None
        # With no version set, Codex keeps to the first folder for as long as that is in use.
        default = "v1" if home.root + FOLDERS["v1"] in home.folders else "v2"
        active = FOLDERS.get(self.version, FOLDERS[default])
        return None if folder == home.root + active else f"Codex uses {active} instead."


def read_switches(out: Collector, home: Home) -> Switches:
    if home.root is None or not (path := out.export.find(f"{home.root}config.toml")):
        return Switches()
    with out.reading(path, INSTRUCTIONS) as file:
        file.role, file.reach = "Codex settings", "stored"
        try:
            # Its text is not kept, as it can hold keys.
            config = tomllib.loads(out.export.decoded(path).text)
        except tomllib.TOMLDecodeError as error:
            raise DamagedFileError("It is not valid TOML, so memories are taken as on.") from error
        features, memories = as_mapping(config.get("features")), as_mapping(config.get("memories"))
        enabled = features.get("memories", features.get("memory_tool"))
        return Switches(
            enabled=enabled if isinstance(enabled, bool) else None,
            used=memories.get("use_memories") is not False,
            generated=memories.get("generate_memories") is not False,
            version=as_text(memories.get("version")),
            is_assumed=False,
        )
    return Switches()
