"""Commands that are printed for a person to paste."""

import os
import shlex
import subprocess
import sys


def command(*words: str | os.PathLike[str]) -> str:
    """A command line, quoted for this computer's shell."""
    quote = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return quote([os.fspath(word) for word in words])
