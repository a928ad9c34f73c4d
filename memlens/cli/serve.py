"""The `serve` command."""

import os
import socket
import sys

import click

from memlens.cli import output
from memlens.errors import MemlensError
from memlens.runtime.home import APP_ROOT

FIRST_PORT = 8501
# Environment variables outrank .streamlit/config.toml, and flags outrank both.
_PRIVATE = (
    "--server.address=127.0.0.1",
    "--server.allowedHosts=localhost",
    "--server.allowedHosts=127.0.0.1",
    "--server.enableCORS=true",
    "--server.enableXsrfProtection=true",
    "--server.enableAgentApi=false",
    "--browser.gatherUsageStats=false",
)


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    metavar="N",
    help="The port to listen on. By default 8501, or the next free one.",
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser window.")
def serve(paths: tuple[str, ...], port: int | None, no_browser: bool) -> None:
    """Open the dashboard.

    Each PATH is a folder, archive or file. Any that you give are first imported as one snapshot.
    """
    from streamlit.web.cli import main as streamlit

    from memlens.importing.importer import expand, import_paths

    port = _free_port(port)
    if paths:
        with output.progress_line() as progress:
            snapshot = import_paths([expand(path) for path in paths], progress=progress)
        output.print_warnings(snapshot)
        output.warn(f"Imported “{snapshot.name}”.")
    headless = ["--server.headless=true"] if no_browser or not _has_screen() else []
    arguments = ["run", str(APP_ROOT / "app.py"), f"--server.port={port}", *_PRIVATE, *headless]
    streamlit(arguments, prog_name="streamlit")


def _free_port(chosen: int | None) -> int:
    for port in [chosen] if chosen else range(FIRST_PORT, FIRST_PORT + 100):
        with socket.socket() as listener:
            if os.name != "nt":
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                listener.bind(("127.0.0.1", port))
            except OSError:
                continue
            return port
    raise MemlensError(f"Port {chosen or FIRST_PORT} is not free. Choose another with --port.")


def _has_screen() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
