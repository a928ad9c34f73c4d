"""My Activity as HTML: one card for each record, read a card at a time."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from memlens.errors import DamagedFileError
from memlens.language.sentences import count
from memlens.reading.collector import Collector
from memlens.reading.streams import text_chunks

from ..chats.downloads import warn_of_odd_records
from .activity import Activity, chat_in, is_gemini
from .local_time import UnclearTimeError, is_stamp, order_shown_by, read_stamp
from .markup import Element, HtmlLine, lines_of, parse_html, text_of, tidy, with_class

# About 140 kB of style rules come before the first card.
PEEK_BYTES = 400_000
_CARD = '<div class="outer-cell'
_COUNTS_FILES = re.compile(r"\D{0,30}\d{1,3}\D{0,30}")


def starts_html_activity(start: str) -> bool:
    return any(_is_geminis(parse_html(card)) for _, card in _cards([start]))


def html_activity(out: Collector, path: str) -> Iterator[Activity]:
    stamped: list[tuple[Activity, str]] = []
    odd, line, html = 0, 1, ""
    damage = None
    try:
        for line, html in _cards(text_chunks(out.export, path)):
            card = parse_html(html)
            if not (cells := with_class(card, "content-cell")):
                odd += 1
            elif _is_geminis(card):
                stamped.append(_read_card(cells, line))
    except DamagedFileError as error:
        damage = error
    _set_times(out, path, stamped)
    warn_of_odd_records(out, path, odd, "record")
    yield from (activity for activity, _ in stamped)
    if damage or not html.rstrip().endswith(("</html>", "</body>", "</div>")):
        raise damage or DamagedFileError("It breaks off part way; older chats are missing.", line)


def _cards(chunks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each card's line and HTML, cut before parsing so that a broken one spoils no other."""
    line, held = 1, ""
    for chunk in chunks:
        first, *others = (held + chunk).split(_CARD)
        *complete, held = [first, *(_CARD + other for other in others)]
        for piece in complete:
            if piece.startswith(_CARD):
                yield line, piece
            line += piece.count("\n")
    if held.startswith(_CARD):
        yield line, held


def _is_geminis(card: Element) -> bool:
    header = "".join(map(text_of, with_class(card, "header-cell")))
    products = []
    # The caption's first list, whatever its label is called, names the products.
    for caption in with_class(card, "mdl-typography--caption")[-1:]:
        for line in lines_of(caption)[1:]:
            if line.label:
                break
            products += [line.text] if line.text.strip() and not line.links else []
    return is_gemini(products, header)


def _read_card(cells: list[Element], number: int) -> tuple[Activity, str]:
    """The record, and its date as written."""
    # An answer that leaves a tag open takes the later cells inside it.
    for cell in cells[1:]:
        if (parent := cell.getparent()) is not None:
            parent.remove(cell)
    lines = lines_of(cells[0])
    plain = next((n for n, line in enumerate(lines) if line.formatted), len(lines))
    # A prompt can quote a date, so the card's own is the last one before the answer.
    dated = next((n for n in range(plain - 1, 0, -1) if is_stamp(tidy(lines[n].text))), None)
    asked = lines[: dated or plain]
    answer = lines[dated + 1 if dated else plain :]
    links = [link.get("href", "") for cell in cells[1:] for link in cell.iter("a")]
    activity = Activity(
        title=_joined(_without_subtitles(asked)),
        answer=_joined(answer),
        chat=chat_in(links),
        attachments=[unquote(link) for line in asked for link in line.links if _is_file(link)],
        line=number,
    )
    return activity, tidy(lines[dated].text) if dated else ""


def _without_subtitles(lines: list[HtmlLine]) -> list[HtmlLine]:
    """A prompt's lines, less those where Google names the Gem and lists attached files."""
    kept = lines[:1]
    for line in lines[1:]:
        if any(map(_is_file, line.links)):
            if len(kept) > 1 and _COUNTS_FILES.fullmatch(kept[-1].text):
                kept.pop()
        elif not any("gemini.google.com/gems" in link for link in line.links):
            kept.append(line)
    return kept


def _is_file(link: str) -> bool:
    return bool(link) and not re.match(r"[a-z]+:", link)


def _joined(lines: list[HtmlLine]) -> str:
    return tidy("\n".join((line.label or "") + line.text for line in lines))


def _set_times(out: Collector, path: str, stamped: list[tuple[Activity, str]]) -> None:
    order = order_shown_by(stamp for _, stamp in stamped)
    unclear: dict[str, list[tuple[Activity, str]]] = defaultdict(list)
    for activity, stamp in stamped:
        try:
            activity.time = read_stamp(stamp, order)
        except UnclearTimeError as error:
            unclear[str(error)].append((activity, stamp))
    for problem, undated in unclear.items():
        first, stamp = undated[0]
        date = f"The date “{stamp}”" if stamp else "A date"
        out.warn(
            path,
            first.line,
            f"{date} {problem}, so {count(len(undated), 'record is', 'records are')} undated. "
            "Export as JSON to get exact times.",
        )
