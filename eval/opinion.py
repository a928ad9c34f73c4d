"""What a judge said of one entry or reply. It is never the person's own decision."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Opinion:
    model: str
    # "copy" or "not-copy" for an entry, and a grade for a reply.
    verdict: str
    # The words that it rests on, which were found in the text.
    quote: str
    why: str
    # An entry's id and place, and the wording proposed for it: nothing, to remove it.
    claim: str | None = None
    at: str | None = None
    text: str | None = None

    @property
    def is_copy(self) -> bool:
        return self.verdict == "copy"

    def in_words(self, verdict: str = "") -> str:
        verdict = verdict or ("a copy" if self.is_copy else "not a copy")
        return (
            f"In the opinion of {self.model}: {verdict}, quoting “{self.quote}”. {self.why}".strip()
        )
