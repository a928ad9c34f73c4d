"""Words a stale copy anew. Where it could come out broken, no wording is given."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import regex

from memlens.analysis.copies.by_words import other_subject
from memlens.analysis.copies.finder import CORRECTED_LATER, OUTDATED, CopyFinder
from memlens.analysis.copies.outline import FRONT_MATTER, ITEM
from memlens.analysis.copies.texts import BARE_LINE
from memlens.analysis.copies.values import is_distinctive, units
from memlens.language.compare import same_subject
from memlens.language.dates import find_date
from memlens.language.markers import differ
from memlens.language.sentences import shorten, spans
from memlens.language.spellings import spellings
from memlens.language.statement import Part, read
from memlens.language.words import keywords
from memlens.reading.markdown import plain
from memlens.records import Claim

_WORDS_BRIDGED = 3
_TWINS_COMPARED = 20
_POINTER = re.compile(r"\[[^\]]+\]\(([\w./-]+\.md)\) [—–-] ")
# What joins two parts of a line, and must not outlast either.
_JOINT_BEFORE = re.compile(r"(?:\s-+|[—–:;,])\s*$")
_JOINT_AFTER = re.compile(r"^\s*[—–:;,.-]+(?:\s+|$)")
_SMALL = ("a", "an", "the", "and")
_HIDDEN = re.compile(r"\]\(|<!--")
# A name or a number straight after a value tends to depend on it: "Oslo, Norway", "10:00-10:15".
_TIED_TO_IT = re.compile(
    r"[*_`]*(?:[,(/–-]| ){1,3}(?:[a-z]{1,5} ){0,2}[*_`]*(?:\d|[A-ZÀ-Þ][a-zß-ÿ])|, (?:the|an?) "
)
_SHARED = re.compile(r"\b(?:and|or|both)\b|&")
_ARTICLE = re.compile(r"\ban? [*_`]*$", re.IGNORECASE)


def why_not_certain(finder: CopyFinder, memory: Claim) -> str | None:
    """Why a copy needs approval. None for a whole entry that says only the old claim."""
    texts, whole = finder.texts, finder.texts.as_written(memory)
    if memory.mark == BARE_LINE:
        return "It is a heading, code or other text that is not a memory of its own."
    if len(texts.on_lines(whole.path, whole.line or 0, whole.end_line or 0)) > 1:
        return "It is part of a longer entry."
    if not finder.subjects.says_only(memory, finder.claim):
        return "It says more than the old claim, or says it in other words."
    title = finder.subjects.unknown_title(memory, dates_count=not is_dated(memory))
    if title and not finder.decision(memory):
        return f"It stands under “{shorten(title, 60)}”. Check that it is about the same thing."
    if not finder.decision(memory) and _has_a_twin(finder, memory):
        return "The same words stand under another heading too, so they may be two facts."
    if _has_lines_under_it(finder, whole):
        return "Other lines stand under it."
    if _HIDDEN.search(whole.text):
        return "Its line holds something else too, such as a link or a comment."
    if certain_wording(finder, memory) is None:
        return "The correction does not fit in its place as it is worded."
    return None


def certain_wording(finder: CopyFinder, memory: Claim) -> str | None:
    """The lines of an entry that says only the old claim, once they say only the correction."""
    written, correction = finder.texts.as_written(memory).text, " ".join(finder.correction.split())
    is_all = _letters(written) == _letters(memory.text)
    if not correction:
        is_row = written.startswith("|") and keywords(written) <= keywords(memory.text)
        is_tagged = memory.text in written and not is_field(finder, memory)
        return "" if is_all or is_row or is_tagged else None
    if is_dated(memory):
        correction = f"{OUTDATED} {_closed(memory.text)} {CORRECTED_LATER} {correction}"
    else:
        titles, said = finder.texts.titles(memory), _swapped(finder, memory.text)
        is_right = said and finder.subjects.reads_as(said, correction, titles)
        if is_right and (swapped := _swapped(finder, written)):
            return swapped
    if not finder.subjects.reads_as(memory.text, finder.claim):
        # Its heading has the claim's first words, and would become part of the correction too.
        return None
    if written.count(memory.text) == 1:
        return written.replace(memory.text, correction)
    return correction if is_all and not written.startswith("|") else None


def offered_wording(finder: CopyFinder, memory: Claim, is_copy: bool) -> str | None:
    """A wording for the person to approve, or None. An empty one removes the entry."""
    written = finder.texts.as_written(memory).text
    if not is_copy:
        # Its subject is in doubt, so only a value that two things seldom share is swapped.
        swap, shared = finder.value.swap, finder.value.other_words & keywords(memory.text)
        signs = differ(read(memory.text).whole.markers, finder.change.old.whole.markers)
        is_likely = swap and is_distinctive(swap.old) and shared and not signs
        if not is_likely or finder.elsewhere(memory):
            return None
        stale = finder.change.stale_parts(finder.read(memory))
        return None if other_subject(finder, memory, stale) else _fitting_swap(finder, written)
    # A link that names the claim would keep it in memory, and so is not left standing.
    pointer = _POINTER.match(written)
    lead = pointer.end() if pointer and not keywords(pointer[0]) & keywords(finder.claim) else 0
    own = [
        (a, b)
        for a, b in ((lead + start, lead + end) for start, end in spans(written[lead:]))
        if finder.subjects.reads_as(plain(written[a:b]), finder.claim)
    ]
    if len(own) == 1 and not _HIDDEN.search(written[slice(*own[0])]):
        before, after = written[: own[0][0]], written[own[0][1] :]
        if not finder.correction:
            return _joined(before, after)
        return _fitting_swap(finder, written) or before + finder.correction + after
    return _fitting_swap(finder, written) or _replaced_whole(finder, memory, written)


def _joined(before: str, after: str) -> str:
    """What is left of a line once the words between these two parts are gone."""
    rest = _JOINT_AFTER.sub("", after).lstrip()
    if not rest or rest.startswith("<!--"):
        before = _JOINT_BEFORE.sub("", before)
    return f"{before.rstrip()} {rest}".strip() if before[-1:] != "\n" else before + rest


def _replaced_whole(finder: CopyFinder, memory: Claim, written: str) -> str | None:
    """The correction, for an entry that only says the old claim in other words."""
    if not (finder.reader and finder.reader.says_nothing_besides(memory)):
        return None
    if _letters(written) != _letters(memory.text) or written.startswith("|") or is_dated(memory):
        return None
    return None if is_field(finder, memory) and not finder.correction else finder.correction


def reworded_in_place(written: str, old: str, new: str, is_alone: bool) -> str | None:
    """Lines with one memory's text changed, and their tags and markup kept. None if unclear."""
    is_all = is_alone and _letters(written) == _letters(old)
    if not new and is_alone and not _HIDDEN.search(written):
        return ""
    if written.count(old) == 1:
        before, _, after = written.partition(old)
        return (before + new + after).strip() if new else _joined(before, after)
    pieces = [re.findall(r"\w+|.", text, re.DOTALL) for text in (old, new)]
    for end in (0, -1):
        while all(pieces) and pieces[0][end] == pieces[1][end]:
            del pieces[0][end], pieces[1][end]
    gone, put = map("".join, pieces)
    if new and gone and written.count(gone) == 1:
        return written.replace(gone, put)
    return new if is_all and not written.startswith("|") else None


def lost_words(claim: str, was: str, text: str | None) -> list[str]:
    """The runs of words that an edit drops, apart from those that only say the old claim."""
    lost: list[list[int]] = []
    for start, end in _dropped(was, text or "", claim):
        # Scraps are hard to read, so a run goes on across a few words that stay.
        if lost and len(re.findall(r"\w+", was[lost[-1][1] : start])) <= _WORDS_BRIDGED:
            lost[-1][1] = end
        else:
            lost.append([start, end])
    return [was[start:end] for start, end in lost]


def _dropped(was: str, text: str, claim: str) -> Iterator[tuple[int, int]]:
    """Where the words are that neither the new text nor the claim accounts for."""
    kept = Counter(unit.casefold() for unit in units(text))
    said = {form.casefold() for unit in units(claim) for form in spellings(unit).values()}
    stems, end = keywords(claim), 0
    for unit in units(was):
        end = was.index(unit, end) + len(unit)
        word = unit.casefold()
        kept[word] -= 1
        is_the_claims = word in said or not stems.isdisjoint(keywords(unit))
        if kept[word] < 0 and unit[0].isalnum() and word not in _SMALL and not is_the_claims:
            yield end - len(unit), end


def is_dated(memory: Claim) -> bool:
    """Whether a memory is in a day's note, which is marked rather than rewritten."""
    return memory.view.stage == "note" and find_date(memory.path.rpartition("/")[2]) is not None


def is_field(finder: CopyFinder, memory: Claim) -> bool:
    front = FRONT_MATTER.match(finder.texts.file_text(memory.path)) if memory.line else None
    return front is not None and (memory.line or 0) <= front[0].count("\n")


def _has_a_twin(finder: CopyFinder, memory: Claim) -> bool:
    """Whether the same words stand under another heading too, such as Work and Personal."""
    texts = finder.texts

    def above(entry: Claim) -> Part:
        return read(" ".join(texts.titles(entry) + texts.file_titles(entry))).whole

    return any(
        (twin.path == memory.path and texts.titles(twin) != texts.titles(memory) and twin.line)
        or not same_subject(above(twin), above(memory))
        for twin in texts.worded.get(memory.text, ())[:_TWINS_COMPARED]
        if twin is not memory and not is_dated(twin) and finder.is_stale(twin)
        if not (is_field(finder, twin) or is_field(finder, memory))
        if not finder.subjects.unknown_title(twin)
    )


def _has_lines_under_it(finder: CopyFinder, whole: Claim) -> bool:
    if not whole.end_line:
        return False
    lines = finder.texts.file_text(whole.path).split("\n")
    own = ITEM.sub("", lines[(whole.line or 1) - 1].strip(), count=1)
    for number in range(whole.end_line + 1, len(lines) + 1):
        if own not in finder.texts.position(replace(whole, line=number)).titles:
            break
        # A vendor's own fields under an entry are no memories, and go or stay with it.
        if finder.texts.on_lines(whole.path, number, number):
            return True
    return False


def _swapped(finder: CopyFinder, text: str) -> str | None:
    """The text with the new value for the old, if that stands there once, on its own."""
    places = _places(finder, text)
    if len(places) != 1 or not (new := finder.value.new_for(places[0][0])):
        return None
    before, after = text[: places[0].start()], text[places[0].end() :]
    changes_sound = (places[0][0][0].lower() in "aeiou") != (new[0].lower() in "aeiou")
    is_inside = re.match(r"[.:,]\d", after) or re.search(r"(?:\]\(|://)\S*$", before)
    is_in_address = re.match(r"\S*@", after) or re.search(r"@\S*$", before)
    if (
        is_in_address
        or (is_inside and not new.isdecimal())
        or (changes_sound and _ARTICLE.search(before))
    ):
        return None
    return before + new + after


def _places(finder: CopyFinder, text: str) -> list[regex.Match[str]]:
    """Where a text has the old value, outside the link that opens an index line."""
    pointer = _POINTER.match(text)
    return [
        place
        for place in finder.value.places(text)
        if not (pointer and place.start() in range(*pointer.span(1)))
    ]


def _fitting_swap(finder: CopyFinder, text: str) -> str | None:
    """As `_swapped`, unless the rest of the text may depend on the old value."""
    if finder.value.has_new(text) or not (swapped := _swapped(finder, text)):
        return None
    start, end = _places(finder, text)[0].span()
    sentence = next(
        text[first:start] for first, last in spans(text) if last >= end or first > start
    )
    is_shared = _SHARED.search(re.split(r"[,;:]", sentence)[-1]) and not _SHARED.search(
        finder.claim
    )
    tied = _TIED_TO_IT.match(text, end)
    is_tied = tied and tied[0].strip(" *_`") not in finder.claim
    # So does another amount in the same unit: "500 mg twice daily (1000 mg in all)".
    unit = units(text[end:])[:1] if text[start].isdecimal() else []
    is_summed = unit and unit[0].isalpha() and re.search(rf"\d ?{unit[0]}\b", text[end + 1 :])
    has_other_money = regex.findall(r"\p{Sc}", text)[1:]
    return None if is_shared or is_tied or is_summed or has_other_money else swapped


def _closed(text: str) -> str:
    return text if text[-1] in ".!?。！？" else f"{text}."


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text)
