"""Finds the files that memory names, and that the imported project lacks."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Literal

from pathspec import GitIgnoreSpec

from memlens.reading.collector import Collector
from memlens.reading.export import folder_of, name_of
from memlens.records import Claim, MissingPath

# Whether a relative path in memory starts at the top of the tree.
Relative = Literal["yes", "perhaps", "no"]
# A person's home folder, as an absolute path starts with it.
HOME = r"(?:~|\$HOME|/root|(?:\w:)?/(?:home|Users)/[^/]+)"
# One file of the same name and folder could be chance.
ENOUGH_FILES = 2
_CODE = (
    *(".py", ".sh", ".bash", ".zsh", ".ps1", ".bat", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx"),
    *(".rb", ".go", ".rs", ".java", ".kt", ".swift", ".c", ".cpp", ".h", ".cs", ".php", ".lua"),
    *(".r", ".pl", ".sql", ".vue", ".svelte", ".tf", ".ex"),
)
_SCRIPTS = (".sh", ".ps1", ".bat", ".py")
# Data and logs are left out, since programs write them as they run.
_WRITTEN_BY_HAND = (*_CODE, ".md", ".yml", ".yaml", ".toml")
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "Makefile", ".gitignore")
_TOKEN = re.compile(r"[^\s\"'`“”‘’()|,;，。：（）]+")
_PATH = re.compile(r"(?:~|\$HOME|%\w+%|\$env:\w+|[A-Za-z]:)?[\w./-]{3,300}")
_ABSOLUTE = re.compile(r"[/~$%]|\w:")
_LINE_NUMBER = re.compile(r"(?::\d+(?:-\d+)?)?[.:!?]*$")
_NOT_A_REAL_FILE = re.compile(
    r"(?:^|/)(?:dist|build|out|output|target|tmp|temp|logs?|cache|coverage|generated|vendor"
    r"|node_modules|\.?venv|\.next|path/to|\.\.+)/|\.local\.|YYYY|\d{4}-\d\d"
    r"|(?:^|[/_.-])(?:foo|bar|x+|n{2,}|name|example|your|my)(?:[/_.-]|$)",
    re.IGNORECASE,
)


def _paths_in(text: str) -> list[str]:
    """The words that are a path to one file. Addresses, globs and placeholders have other marks."""
    words = _TOKEN.findall(text) if "/" in text or "\\" in text else []
    return [
        word
        for word in dict.fromkeys(_LINE_NUMBER.sub("", w, count=1) for w in words if len(w) < 300)
        if word.lower().endswith(_WRITTEN_BY_HAND)
        if "/" in (path := word.replace("\\", "/")) and _PATH.fullmatch(path)
    ]


class ProjectTree:
    def __init__(self, out: Collector, root: str, home: str, relative: Relative) -> None:
        """`home` is a pattern for the start of an absolute path into the tree."""
        self._out, self._root, self._home, self._relative = out, root, home, relative

    def note_missing(self, claims: Iterable[Claim]) -> None:
        named = [
            (claim, written)
            for claim in claims
            if claim.is_in_force and claim.view.stage != "note"
            for written in _paths_in(claim.text)
        ]
        home = "|".join([self._home, *map(re.escape, self._starts({path for _, path in named}))])
        for claim, written in named:
            if inner := self._lacking(written.replace("\\", "/"), home):
                namesakes = self._by_name.get(name_of(inner).lower(), [])
                missing = MissingPath(
                    claim=claim.id,
                    written=written,
                    path=self._root + inner,
                    namesake=self._root + namesakes[0] if len(namesakes) == 1 else None,
                )
                self._out.records.missing_paths.append(missing)

    def _starts(self, named: set[str]) -> list[str]:
        """Where the tree lay on its machine, going by absolute paths to files that it has."""
        starts = Counter(
            path.removesuffix(inner)
            for path in {written.replace("\\", "/") for written in named}
            if _ABSOLUTE.match(path)
            for inner in self._by_name.get(name_of(path).lower(), [])
            if "/" in inner and path.endswith(f"/{inner}")
        )
        return [start for start, files in starts.most_common(1) if files >= ENOUGH_FILES]

    def _lacking(self, path: str, home: str) -> str | None:
        """A path within the tree, if the export shows that there is no such file."""
        inside = re.match(home, path)
        if not inside and (self._relative == "no" or _ABSOLUTE.match(path)):
            return None
        inner = path[inside.end() if inside else 0 :]
        if _NOT_A_REAL_FILE.search(inner):
            return None
        inner = posixpath.normpath(inner)
        # A relative path may start in any folder of the project.
        namesakes = (f"/{other}".lower() for other in self._by_name.get(name_of(inner).lower(), []))
        if any(other.endswith(f"/{inner}".lower()) for other in namesakes):
            return None
        is_anchored = bool(inside) or self._relative == "yes"
        return (
            inner if self._would_hold(inner, is_anchored) and not self._is_hidden(inner) else None
        )

    def _would_hold(self, inner: str, is_anchored: bool) -> bool:
        """Whether enough of the tree was copied for the file's absence to mean something."""
        is_code = inner.lower().endswith(_CODE)
        beside = self._by_folder.get(folder_of(inner), [])
        ending = posixpath.splitext(inner)[1].lower()
        is_usual = ending in _SCRIPTS or any(name.lower().endswith(ending) for name in beside)
        # Memory tells of other projects too, whose folders have the same names.
        if not (is_anchored or is_usual):
            return False
        has_code_beside = any(name.lower().endswith(_CODE) for name in beside)
        if is_code and has_code_beside and (folder_of(inner) or is_anchored):
            return True
        if not self._is_whole:
            return False
        if beside and folder_of(inner):
            return True
        # Otherwise it may be a path in another project, unless it is one of this one's scripts.
        top = inner.partition("/")[0] + "/"
        is_script = (ending in _SCRIPTS and ending != ".py") or top in ("scripts/", "bin/")
        return (
            is_anchored and is_code and (is_script or any(p.startswith(top) for p in self._paths))
        )

    def _is_hidden(self, inner: str) -> bool:
        """Whether Git ignores it, or it would lie in a link or a folder that was not entered."""
        members = self._out.export.members
        for end in (0, *(slash.end() for slash in re.finditer("/", inner))):
            folder = self._root + inner[:end]
            if end and (folder in members or folder[:-1] in members):
                return True
            if (rules := self._ignore_rules(folder)) and rules.match_file(inner[end:]):
                return True
        return False

    def _ignore_rules(self, folder: str) -> GitIgnoreSpec | None:
        if not (path := self._out.export.find(f"{folder}.gitignore")):
            return None
        try:
            return GitIgnoreSpec.from_lines(self._out.export.peek(path, 100_000).splitlines())
        except (ValueError, re.error):
            # With rules that cannot be read, anything may be ignored.
            return GitIgnoreSpec.from_lines(["*"])

    @cached_property
    def _paths(self) -> list[str]:
        root = self._root
        return [path[len(root) :] for path in self._out.export.members if path.startswith(root)]

    @cached_property
    def _is_whole(self) -> bool:
        """A repository of notes alone is a backup of memory, and not the project."""
        is_repository = not {".git", ".git/", ".git/HEAD", *_MANIFESTS}.isdisjoint(self._paths)
        own = (path for path in self._paths if not path.startswith((".", "skills/")))
        return is_repository and any("/" in path and path.lower().endswith(_CODE) for path in own)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return self._grouped(lambda path: name_of(path).lower())

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return self._grouped(folder_of)

    def _grouped(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for path in self._paths:
            groups.setdefault(key(path), []).append(path)
        return groups
