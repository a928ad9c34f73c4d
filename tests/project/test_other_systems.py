"""What can be imitated of Windows and macOS."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

from memlens.cli import main
from memlens.errors import MemlensError
from memlens.importing.importer import expand
from memlens.runtime import scratch, shell
from memlens.vendor.live import programs
from tests.project.test_conventions import SOURCE

WINDOWS = SimpleNamespace(platform="win32")


@pytest.mark.parametrize(
    "typed",
    ["%LOCALAPPDATA%/my notes", '"$env:LOCALAPPDATA/my notes"', "$LOCALAPPDATA/my\\ notes "],
)
def test_a_path_is_taken_as_each_shell_spells_it(monkeypatch, tmp_path, typed):
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    assert expand(typed) == tmp_path / "my notes"


def test_redirected_output_is_utf8_whatever_the_code_page(folder):
    export = folder({"笔记.md": "- 用户住在上海。"})
    command = [sys.executable, "-m", "memlens", "sql", export, "SELECT text FROM claims", "--csv"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    assert "用户住在上海。" in printed.decode()


def test_text_files_are_never_opened_in_the_systems_encoding():
    def lacks_encoding(call):
        name, source = getattr(call.func, "attr", None), ast.unparse(call)
        return name in ("read_text", "write_text") and not (
            "utf-8" in source or "encoding" in source
        )

    assert [
        f"{path.name}:{node.lineno}"
        for path in SOURCE
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and lacks_encoding(node)
    ] == []


def test_windows_does_not_expand_what_a_person_typed(monkeypatch, folder, capsys):
    query = "SELECT '$HOME' AS typed"
    monkeypatch.setattr(sys, "argv", ["memlens", "sql", str(folder({"a.md": "- Rows."})), query])
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    main.main(standalone_mode=False)
    assert "$HOME" in capsys.readouterr().out


def test_a_printed_command_is_quoted_for_powershell(monkeypatch):
    monkeypatch.setattr(shell, "sys", WINDOWS)
    printed = shell.command("memlens", "fix", "--claim", "Ada’s $5 & more", "C:\\notes\\a.md")
    assert printed == "memlens fix --claim 'Ada’’s $5 & more' C:\\notes\\a.md"


def program(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    path.chmod(0o755)
    return path


def started_by(typed):
    bench = SimpleNamespace(options=SimpleNamespace(program=typed))
    return programs.find_program(bench, "openclaw", "openclaw", "")


def test_npms_batch_file_is_passed_by_and_quotes_are_taken_off(monkeypatch, tmp_path):
    monkeypatch.setattr(programs, "sys", WINDOWS)
    line = '"%_prog%"  "%dp0%\\node_modules\\openclaw\\openclaw.mjs" %*'
    shim = program(tmp_path / "Program Files/openclaw.cmd", f"@ECHO off\r\n{line}\r\n")
    node, script = (
        program(shim.with_name("node")),
        shim.parent / "node_modules/openclaw/openclaw.mjs",
    )
    assert started_by(f'"{shim}" --dir C:\\x') == [str(node), str(script), "--dir", "C:\\x"]


def test_any_other_batch_file_is_refused(tmp_path):
    with pytest.raises(MemlensError, match="through a shell"):
        started_by(str(program(tmp_path / "mine.bat", "python bot.py %*")))


def test_a_scratch_folder_that_was_still_open_is_cleared_later(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", lambda *_, **__: None)
        with scratch.scratch_folder() as folder:
            (folder / "records.duckdb").touch()
    scratch.clear_abandoned()
    assert list(Path(folder).parent.iterdir()) == []
