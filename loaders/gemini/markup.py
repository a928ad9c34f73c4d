"""Takeout's HTML as plain text. Nothing that it refers to is fetched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree

Element = etree._Element

BLOCKS = frozenset(
    {"p", "div", "ul", "ol", "li", "pre", "table", "tr", "blockquote", "hr"}
    | {f"h{level}" for level in range(1, 7)}
)
_UNSEEN = ("script", "style")


@dataclass(slots=True)
class HtmlLine:
    """What stands between two `<br>`."""

    text: str = ""
    links: list[str] = field(default_factory=list)
    # It has paragraphs, lists or the like, which only an answer does.
    formatted: bool = False
    # Bold words that open it and end in a colon.
    label: str | None = None


def parse_html(html: str) -> Element:
    """The body of a page or of a fragment, however broken."""
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True)
    page = etree.fromstring(f"<html><body>{html}".encode("utf-8", "replace"), parser)
    body = page.find("body") if page is not None else None
    return etree.Element("body") if body is None else body


def html_text(html: str) -> str:
    return tidy(text_of(parse_html(html)))


def text_of(element: Element) -> str:
    return "".join(_pieces(element))


def tidy(text: str) -> str:
    text = "\n".join(line.rstrip() for line in re.sub("[\xa0\u202f]", " ", text).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def with_class(element: Element, name: str) -> list[Element]:
    return [div for div in element.iter("div") if name in div.get("class", "").split()]


def lines_of(element: Element) -> list[HtmlLine]:
    lines = [HtmlLine(element.text or "")]
    for child in element:
        line = lines[-1]
        if child.tag == "br":
            lines.append(line := HtmlLine())
        elif child.tag == "b" and not (line.text.strip() or line.label) and _is_label(child):
            line.label = text_of(child)
        else:
            line.text += text_of(child)
            line.links += [link.get("href", "") for link in child.iter("a")]
            line.formatted |= child.tag in BLOCKS
        line.text += child.tail or ""
    return lines


def _is_label(bold: Element) -> bool:
    return text_of(bold).rstrip().endswith((":", "："))


def _pieces(element: Element) -> Iterator[str]:
    # The parser stops nesting at a depth that is well within Python's limit.
    if element.tag in _UNSEEN or not isinstance(element.tag, str):
        return
    if element.tag in BLOCKS or element.tag == "br":
        yield "\n- " if element.tag == "li" else "\n"
    yield element.text or ""
    for child in element:
        yield from _pieces(child)
        if element.tag not in ("ul", "ol", "table", "thead", "tbody", "tr"):
            yield child.tail or ""
        else:
            yield (child.tail or "").strip()
    if element.tag in ("td", "th") and element.getnext() is not None:
        yield " | "
    elif element.tag in BLOCKS - {"li", "tr"}:
        yield "\n"
