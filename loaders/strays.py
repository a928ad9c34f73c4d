"""Memory files in a place that the vendor never reads."""

import re
from collections.abc import Iterable
from dataclasses import replace

from memlens.language.sentences import count, listed
from memlens.reading.blocks import parse
from memlens.reading.collector import Collector
from memlens.reading.export import name_of
from memlens.records import Claim, View

MOST_NAMED = 5
_KEPT_ASIDE = re.compile(
    r"(?:^|[/._ -])(?:archived?|archives|back-?ups?|bak|old|orig|copy|templates?|examples?)"
    r"(?:[/_ -]|\.|\d)|(?:^|/)(?:\.|readme\.)",
    re.IGNORECASE,
)
_STRAY = View(
    layout="",
    name="stray",
    title="Files in the wrong place",
    role="other",
    stage="note",
    reach="stored",
    known="source",
    rule="The assistant's software does not look for memory here.",
    position=99,
)


def is_kept_aside(inner: str) -> bool:
    """Whether a path within a memory folder is that of a backup, an archive or a readme."""
    return bool(_KEPT_ASIDE.search(inner))


def is_named(out: Collector, inner: str) -> bool:
    """Whether something that a session can be given names this path, and so leads to it."""
    texts = (file.text for file in out.files.values() if file.text and file.reach != "stored")
    return any(inner in text for text in texts)


def named_files(paths: list[str]) -> str:
    more = [count(len(paths) - MOST_NAMED, "other")] if paths[MOST_NAMED:] else []
    return listed([*map(name_of, paths[:MOST_NAMED]), *more])


def read_strays(
    out: Collector, layout: str, owner: str | None, paths: Iterable[str], remedy: str
) -> None:
    """Keep the entries of files that no session gets, and report any that memory lacks."""
    claims: list[Claim] = []
    for path in [path for path in paths if path not in out.files]:
        view = out.use(replace(_STRAY, layout=layout), owner)
        with out.reading(path, view) as file:
            # Entries may be parted by § lines, whichever assistant the file was meant for.
            text = re.sub(r"(?m)^[ \t]*§[ \t]*$", "", out.text(file).text)
            claims += [
                claim for block in parse(text).blocks for claim in out.block(view, path, block)
            ]
    if not claims:
        return
    loaded = {c.text for c in out.records.claims if c.may_reach and c.owner in (owner, None)}
    if claims := [claim for claim in claims if claim.text not in loaded]:
        files = list(dict.fromkeys(claim.path for claim in claims))
        where = listed(files) if len(files) <= 2 else count(len(files), "file")
        lost = count(len(claims), "entry", "entries")
        headline = f"{lost} in {where} never {'load' if claims[1:] else 'loads'}"
        out.report(claims, "stranded", "medium", headline, remedy)
