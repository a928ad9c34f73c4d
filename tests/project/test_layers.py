"""Imports go down only, by the contracts in pyproject.toml."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.helpers import ROOT


@pytest.fixture
def package(tmp_path):
    """The source as it is installed. In a checkout, the stubs would hide loaders/ and eval/."""
    others = shutil.ignore_patterns("__pycache__", "*.pyi", "trained")
    package = shutil.copytree(ROOT / "memlens", tmp_path / "memlens", ignore=others)
    for name in ("loaders", "eval", "pages"):
        shutil.copytree(ROOT / name, package / name, ignore=others)
    shutil.copy(ROOT / "app.py", package)
    return package


def lint(package):
    linter = Path(sys.executable).with_name("lint-imports")
    return subprocess.run(
        [linter, "--no-cache", "--config", ROOT / "pyproject.toml"],
        cwd=package.parent,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )


def test_imports_go_down_only(package):
    result = lint(package)
    assert result.returncode == 0, result.stdout


def test_an_upward_import_through_a_stub_is_caught(package):
    (package / "loaders" / "upward.py").write_text("from memlens.eval import Scenario\n")
    (package / "store" / "upward.py").write_text("def later():\n    import memlens.loaders\n")
    result = lint(package)
    assert result.returncode == 1
    assert "memlens.loaders.upward -> memlens.eval" in result.stdout
    assert "memlens.store.upward -> memlens.loaders" in result.stdout
