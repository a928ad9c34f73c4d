"""YAML from strangers: plain data only, within limits."""

import re
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import yaml

from memlens.errors import DamagedFileError
from memlens.reading import limits

_LONGEST_NUMBER = 100
_TOO_DEEP = f"It is nested over the limit of {limits.DEEPEST_YAML} levels."


def parse_yaml(text: str, only_text: bool = False) -> Any:
    """Plain data: a tag that names anything else is damage. With `only_text`, `no` stays "no"."""
    with _reading_yaml(text):
        return yaml.load(text, _Texts if only_text else _Yaml)


def compose_yaml(text: str) -> yaml.Node | None:
    """The tree as it is written, with its lines."""
    with _reading_yaml(text):
        root: yaml.Node | None = yaml.compose(text, _Yaml)
        return root


def refuse_cut_text(text: str, keywords: Container[str] = ()) -> None:
    """Raise if a hash cuts a text, as in `Posts in #releases`, outside the `keywords` fields."""
    lines, field = text.split("\n"), ""
    with _reading_yaml(text):
        for event in yaml.parse(text, _Yaml):
            if isinstance(event, yaml.ScalarEvent) and (end := event.end_mark):
                rest = "".join(lines[end.line : end.line + 1])[end.column : end.column + 3]
                if not event.style and field not in keywords and re.match(r" #[^\s#]", rest):
                    advice = "Put the text in quotes, or a space after the # of a comment."
                    raise DamagedFileError(f"YAML drops all after its #. {advice}", end.line + 1)
                field = event.value


class _Texts(yaml.CBaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise DamagedFileError("One of its fields is given twice.", node.start_mark.line + 1)
        return mapping


class _Yaml(yaml.CSafeLoader):
    def number_or_date(self, node: yaml.ScalarNode) -> Any:
        """A number or a date, or its text if it is impossible (2026-13-45) or endless."""
        with suppress(ValueError, OverflowError):
            if len(node.value) <= _LONGEST_NUMBER:
                return yaml.SafeLoader.yaml_constructors[node.tag](self, node)
        return node.value


for _kind in ("int", "float", "timestamp"):
    _Yaml.add_constructor(f"tag:yaml.org,2002:{_kind}", _Yaml.number_or_date)


@contextmanager
def _reading_yaml(text: str) -> Iterator[None]:
    try:
        _check_yaml_size(text)
        yield
    except yaml.MarkedYAMLError as error:
        # The parser's own message quotes the file, which may hold a key.
        line = error.problem_mark.line + 1 if error.problem_mark else None
        problem = re.sub(r"'[^']{4,}'", "…", error.problem or "bad syntax")
        if "nesting depth" in problem:
            raise DamagedFileError(_TOO_DEEP) from error
        if "cannot start any token" in problem:
            problem += ", such as a tab, or a ` or @ outside quotes"
        raise DamagedFileError(f"Not valid YAML: {problem}.", line) from error
    except (yaml.YAMLError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise DamagedFileError("Not valid YAML: it has a value that cannot be read.") from error
    except RecursionError as error:
        raise DamagedFileError(_TOO_DEEP) from error


def _check_yaml_size(text: str) -> None:
    """Raise if it is too deep or too large. Aliases can stand for billions of values."""
    size = len(text)
    counted = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Yaml) if size <= limits.LARGEST_YAML else ():
        if isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 0)
            counted += sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            counted += len(event.value) + 1
        elif isinstance(event, yaml.CollectionStartEvent):
            # Until it ends, an alias to it would be endless.
            sizes[event.anchor] = limits.LARGEST_YAML
            opened.append((event.anchor, counted))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = (counted := counted + 1) - start
        if len(opened) > limits.DEEPEST_YAML:
            raise DamagedFileError(_TOO_DEEP)
        if size > limits.LARGEST_YAML:
            break
    if size > limits.LARGEST_YAML:
        limit = f"{limits.LARGEST_YAML // limits.MB} MB"
        raise DamagedFileError(
            f"Not valid YAML: with any aliases, it is over the limit of {limit}."
        )
