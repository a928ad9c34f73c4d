"""The bullets that dreaming adds to MEMORY.md, in both of their forms."""

import re
from dataclasses import dataclass
from datetime import datetime

from memlens.language.dates import find_date
from memlens.language.sentences import count

from .wording import without_markup

_MARKER = re.compile(r"\s*<!--\s*openclaw-memory-(promotion|lineage):(.*)-->\s*")
_COMMENT = re.compile(r"<!--.*?(?:-->|$)")
_TRAILING_COMMENTS = re.compile(r"(?:\s<!--(?:(?!<!--|-->).)*-->){1,8}$")
_LINES = r"(?P<line>\d{1,9})(?:-L?(?P<end>\d{1,9}))?"
_SCORED = re.compile(
    r"\[score=(?P<score>[\d.]+)(?: signals=\d+)? recalls=(?P<recalls>\d{1,9})(?: avg=[\d.]+)? "
    rf"source=(?P<path>[^\[\]]{{1,500}}?):{_LINES}\]"
)
_SOURCED = re.compile(rf"Source: (?P<path>[^\s#][^#]{{0,200}})#L{_LINES}\.?$")
_CONFIDENCE = re.compile(r"\[confidence=[\d.]+ evidence=[^\[\]]*\]")
_SPEAKER = re.compile(r"(?:\[[^\[\]]+#L\d+\] )?(User|Assistant): ")
_SECTION = re.compile(r"## (Promoted From Short-Term Memory|Consolidated Memory)\b.*")


@dataclass(slots=True, kw_only=True)
class Promotion:
    line: int
    # As stored, and as a statement.
    snippet: str
    text: str
    keys: list[str]
    lineage: str | None
    heading: str | None
    day: datetime | None
    # Who said it, if it was taken from a conversation.
    role: str | None
    source: str | None = None
    source_lines: tuple[int, int] = (0, 0)
    score: str | None = None
    recalls: int | None = None

    @property
    def place(self) -> str:
        return f"{self.source}:{self.source_lines[0]}-{self.source_lines[1]}"

    @property
    def note(self) -> str:
        note = f"Promoted by dreaming from {self.place}" if self.source else "Promoted by dreaming"
        if self.recalls is None:
            return f"{note}."
        return f"{note}, with score {self.score} and {count(self.recalls, 'recall')}."


def take_promotions(lines: list[str]) -> list[Promotion]:
    """The promotions among a file's lines, which are blanked along with their markers."""
    promotions = []
    markers: list[tuple[str, str]] = []
    section: str | None = None
    for number, line in enumerate(lines):
        if marker := _MARKER.fullmatch(line):
            markers.append((marker[1], marker[2].rstrip()))
            lines[number] = ""
        elif line.strip():
            if line.startswith(("# ", "## ")):
                section = line[3:].strip() if _SECTION.match(line) else None
            elif line.startswith("- ") and (
                promotion := _promotion(line[2:], number + 1, markers, section)
            ):
                promotions.append(promotion)
                lines[number] = ""
            markers = []
    return promotions


def _promotion(
    bullet: str, line: int, markers: list[tuple[str, str]], section: str | None
) -> Promotion | None:
    body = _TRAILING_COMMENTS.sub("", bullet.rstrip()).rstrip()
    # A snippet can quote an earlier promotion, so the bullet's own score is the last.
    scored = next(reversed(list(_SCORED.finditer(body))), None)
    cited = _SOURCED.search(body) or scored
    if not markers and not (cited and (section or cited is scored)):
        return None
    snippet = f"{body[: cited.start()]}{body[cited.end() :]}".strip() if cited else body
    text = without_markup(_CONFIDENCE.sub("", _SCORED.sub("", _COMMENT.sub("", snippet))))
    speaker = _SPEAKER.match(text)
    promotion = Promotion(
        line=line,
        snippet=snippet,
        text=text[speaker.end() :] if speaker else text,
        keys=[key for kind, key in markers if kind == "promotion"],
        lineage=next((key for kind, key in markers if kind == "lineage"), None),
        heading=section,
        day=find_date(section or ""),
        role=speaker[1].lower() if speaker else None,
    )
    if cited:
        promotion.source = cited["path"].replace("\\", "/").removeprefix("./")
        promotion.source_lines = int(cited["line"]), int(cited["end"] or cited["line"])
    if cited and cited is scored:
        promotion.score, promotion.recalls = cited["score"], int(cited["recalls"])
    return promotion
