"""A text as the reader is shown it: under its headings, and with the person called "User"."""

import re
from itertools import pairwise
from typing import NamedTuple

from memlens.language.sentences import shorten
from memlens.language.statement import People, gives_own_name
from memlens.language.words import normalise, stem

# In bytes, which follow tokens better than characters do. The reader was trained on no longer.
LONGEST = 400
_LONGEST_TITLE = 60
_NAMES = re.compile(r"\b[^\W\da-z_]\w+(?: [^\W\da-z_]\w+)*")


class HeadedText(NamedTuple):
    text: str
    # What it stands under, the outermost first.
    titles: tuple[str, ...] = ()
    # Whom its vendor says that it describes, if that is not the person.
    about: str | None = None


def shown(headed: HeadedText, people: People) -> str:
    return " > ".join([*_titles(headed, people), impersonal(headed.text, people)])


def parted(headed: HeadedText, people: People) -> tuple[str, str]:
    """The text and then its headings, as the sorter is shown them."""
    text = headed.text[:2_000].replace("**", "").replace("`", "")
    return impersonal(text, people), " > ".join(_titles(headed, people))


def _titles(headed: HeadedText, people: People) -> list[str]:
    titles = list(dict.fromkeys(filter(None, (headed.about, *headed.titles))))
    # A file's name is often repeated in its first heading.
    titles = [title for title, inner in pairwise([*titles, ""]) if _bare(title) not in _bare(inner)]
    # The outermost may say whom it is about, and the innermost what.
    del titles[1:-2]
    return [impersonal(shorten(title, _LONGEST_TITLE).rstrip(":"), people) for title in titles]


def impersonal(text: str, people: People) -> str:
    """Replaces the person's name by "User", as the reader takes any name for someone else's."""

    def replaced(match: re.Match[str]) -> str:
        words = match[0].split()
        own = [stem(word.lower()) in people.person for word in words]
        if not any(own) or any(
            stem(word.lower()) in people.others for word in words[: own.index(True)]
        ):
            return match[0]
        rest = [word for word, is_own in zip(words, own, strict=True) if not is_own]
        return " ".join([*rest[: own.index(True)], "User", *rest[own.index(True) :]])

    text = " ".join(normalise(text).split())
    return _NAMES.sub(replaced, text) if people.person and not gives_own_name(text) else text


def _bare(title: str) -> str:
    return f" {' '.join(title.casefold().replace('-', ' ').split())} "


def size(text: str) -> int:
    return len(text.encode(errors="replace"))
