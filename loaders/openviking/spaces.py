"""Finds OpenViking's files, and groups them by the user whose space they are in."""

import re
from collections import defaultdict

from memlens.reading.decode import as_mapping, as_text
from memlens.reading.export import Export, is_root, name_of

MANIFEST_PATH = "_ovpack/manifest.json"
FIELDS_COMMENT = re.compile(r"^<!--\s*MEMORY_FIELDS\b(.*?)(?:-->|\Z)", re.S | re.M)
_IN_SPACE = re.compile(
    r"(?:^|(?<=/))(?:(?:peers/[^/]+/)?memories/.+"
    r"|sessions/[^/]+/(?:history/[^/]+/)?(?:messages\.jsonl|memory_diff\.json))$"
)
_IN_URI = re.compile(r"viking://(?:user|agent)/[^/]+/")
# What shows when the memories folder itself is imported.
_BARE_MEMORY = re.compile(r"(?:profile|soul|identity)\.md|(?:preferences|entities|events)/.+\.md")

# A user's files: the export's path for each path within the space.
Space = dict[str, str]


def find_places(export: Export) -> list[str]:
    packs = tuple(pack_roots(export))
    places = set(packs)
    for path in (path for path in export.paths if not path.startswith(packs)):
        inner = _IN_SPACE.search(path)
        if (inner or _BARE_MEMORY.fullmatch(path) or path in export.loose) and _shows(export, path):
            places.add(path[: inner.start()] if inner else path if path in export.loose else "")
    return sorted(places)


def pack_roots(export: Export) -> list[str]:
    return [
        path.removesuffix(MANIFEST_PATH)
        for path in export.paths
        if f"/{path}".endswith(f"/{MANIFEST_PATH}")
    ]


def path_in_space(uri: str) -> str | None:
    match = _IN_URI.match(uri)
    return uri[match.end() :] if match else None


def describe(export: Export, places: list[str]) -> dict[tuple[str, str], Space]:
    """Each space, by the place that holds it and its user."""
    packs = pack_roots(export)
    spaces: dict[tuple[str, str], Space] = defaultdict(dict)
    for place in places:
        if place in packs:
            for uri, path in _pack_files(export, place).items():
                if match := _IN_URI.match(uri):
                    spaces[place, name_of(match[0])][uri[match.end() :]] = path
        elif not is_root(place):
            spaces["", ""][f"memories/{place}"] = place
        else:
            files = {path[len(place) :]: path for path in export.under(place)}
            if any(map(_BARE_MEMORY.fullmatch, files)):
                files = {f"memories/{k}": v for k, v in files.items() if _shows(export, v)}
            spaces[place, name_of(place)] |= files
    return dict(spaces)


def _pack_files(export: Export, root: str) -> dict[str, str]:
    """By URI. A pack can start at any folder, and its manifest says which."""
    manifest = as_mapping(export.json(root + MANIFEST_PATH))
    top = as_text(as_mapping(manifest.get("root")).get("uri")).removeprefix("viking://").strip("/")
    files = {path[len(f"{root}files/") :]: path for path in export.under(f"{root}files/")}
    if not top and not any(name.startswith("user/") for name in files):
        top = "user/unnamed"
    return {"viking://" + f"{top}/{name}".lstrip("/"): path for name, path in files.items()}


def _shows(export: Export, path: str) -> bool:
    if name_of(path) == "memory_diff.json":
        return path not in export.loose and "viking://" in export.peek(path)
    return path.endswith(".md") and bool(FIELDS_COMMENT.search(export.peek(path)))
