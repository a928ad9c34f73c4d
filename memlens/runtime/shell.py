"""Commands that are printed for a person to paste."""

import os
import re
import shlex
import sys

_BARE = re.compile(r"--?[a-z][a-z-]*|[A-Za-z_.\\/][\w.:\\/-]*|[1-9]\d{0,8}", re.ASCII)


def command(*words: str | os.PathLike[str]) -> str:
    """A command line, quoted for this computer's shell: on Windows, PowerShell."""
    texts = [os.fspath(word) for word in words]
    if sys.platform != "win32":
        return shlex.join(texts)
    line = " ".join(text if _BARE.fullmatch(text) else powershell_text(text) for text in texts)
    return f"& {line}" if line.startswith("'") else line


def powershell_text(text: str) -> str:
    """A string in which nothing is expanded. Typographic quotes end one too, unless doubled."""
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", text) + "'"
