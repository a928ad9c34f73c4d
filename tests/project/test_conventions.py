import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from itertools import pairwise
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

from docs.contributing import generate_commands
from memlens.cli import main
from tests.support.helpers import ROOT

SOURCE = [
    path for name in ("memlens", "loaders", "eval", "pages") for path in (ROOT / name).rglob("*.py")
]
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
READMES = [ROOT / folder / "README.md" for folder in (".", "training", "benchmarks/labelled")]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_top_level_folders_are_imported_through_memlens():
    # A bare import works in a checkout, but makes a second copy of the module.
    assert [path for path in SOURCE if {"loaders", "eval", "pages"} & set(imported(path))] == []


def test_loaders_know_neither_the_database_nor_the_pages():
    loaders = (ROOT / "loaders").rglob("*.py")
    assert [path for path in loaders if {"duckdb", "streamlit"} & set(imported(path))] == []


def test_no_module_shadows_a_library():
    # Streamlit puts the folder of app.py first on the path, which is the package once installed.
    own = {path.stem for path in (ROOT / "memlens").iterdir() if not path.name.startswith("_")}
    others = {name for name, held in packages_distributions().items() if held != ["memlens"]}
    assert own & (sys.stdlib_module_names | others) == set()


def test_the_dashboard_is_private_by_default():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False


def test_the_command_reference_is_up_to_date():
    page = generate_commands.PAGE.read_text(encoding="utf-8")
    assert page == generate_commands.reference(), (
        "Run python -m docs.contributing.generate_commands"
    )


def commands(group, path="memlens"):
    for name, command in getattr(group, "commands", {}).items():
        yield pytest.param(f"{path} {name}", command, id=f"{path} {name}")
        yield from commands(command, f"{path} {name}")


@pytest.mark.parametrize(("path", "command"), list(commands(main)))
def test_every_command_and_option_is_documented(path, command):
    page = generate_commands.PAGE.read_text(encoding="utf-8")
    section = page.split(f"# {path}\n")[1].partition("\n#")[0]
    options = {flag for parameter in command.params for flag in parameter.opts if flag[0] == "-"}
    assert options <= set(re.findall(r"-[\w-]+", section))


def test_every_column_is_documented(hermes):
    manual = set(re.findall(r"\w+", (ROOT / "docs" / "tables.md").read_text(encoding="utf-8")))
    columns = {word for table, names in hermes.tables().items() for word in (table, *names)}
    assert columns - manual == set()


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def local_links(page):
    """The file and the anchor of each link or image that stays in the repository."""
    for token in (child for block in tokens(page) for child in block.children or ()):
        address = token.attrs.get("href") or token.attrs.get("src")
        if address and not (link := urlsplit(address)).scheme:
            yield (page.parent / link.path).resolve() if link.path else page, link.fragment


def anchors(page):
    """The anchors that GitHub gives to the page's headings."""
    titles = (text.content for tag, text in pairwise(tokens(page)) if tag.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize(
    "page",
    [*MANUAL, *READMES, ROOT / "CHANGELOG.md"],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_links_and_anchors_resolve(page):
    broken = [
        (target, anchor)
        for target, anchor in local_links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_index_leads_to_every_page():
    # The vendors' pages are listed in exports.md.
    lists = [ROOT / "docs" / name for name in ("README.md", "exports.md")]
    listed = {target for page in lists for target, _ in local_links(page)}
    assert set(MANUAL) - listed - set(lists) == set()
