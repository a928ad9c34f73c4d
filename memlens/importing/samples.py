"""The sample exports that ship with memlens. Each folder describes itself in ABOUT.md."""

from dataclasses import dataclass
from pathlib import Path

from memlens.runtime.home import APP_ROOT

SAMPLES_FOLDER = APP_ROOT / "sample_exports"


@dataclass(frozen=True, slots=True)
class Sample:
    folder: Path
    title: str
    summary: str
    # Whether the vendor's software wrote it, or it was invented from the format.
    authorship: str

    @property
    def snapshot_name(self) -> str:
        return f"{self.folder.name}-sample"


def list_samples() -> list[Sample]:
    """The samples. Each ABOUT.md opens with a paragraph each of title, summary and authorship."""
    samples = []
    for about in sorted(SAMPLES_FOLDER.glob("*/ABOUT.md")):
        paragraphs = about.read_text(encoding="utf-8").split("\n\n")
        title, summary, authorship = (" ".join(text.split()) for text in paragraphs[:3])
        samples.append(Sample(about.parent, title.lstrip("# "), summary, authorship))
    return samples
