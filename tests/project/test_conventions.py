import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from memlens.cli import main
from tests.support.helpers import ROOT

SOURCE = [
    path for name in ("memlens", "loaders", "eval", "pages") for path in (ROOT / name).rglob("*.py")
]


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


@pytest.mark.parametrize("name", main.commands)
def test_every_command_and_option_is_documented(name):
    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    options = [flag for one in main.commands[name].params for flag in one.opts if flag[0] == "-"]
    assert [word for word in (f"memlens {name}", *options) if word not in manual] == []


def test_every_column_is_documented(hermes):
    manual = set(re.findall(r"\w+", (ROOT / "docs" / "tables.md").read_text(encoding="utf-8")))
    columns = {word for table, names in hermes.tables().items() for word in (table, *names)}
    assert columns - manual == set()
