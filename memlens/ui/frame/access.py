"""The token that lets its owner, and no other account on the computer, into the dashboard."""

import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from html import escape
from secrets import token_hex
from threading import Thread

import click
import streamlit as st

from memlens.runtime import home


def token() -> str:
    """The access token. It is stored, so that a bookmark still works after a restart."""
    return home.lasting_secret(home.folder("dashboard") / "token", partial(token_hex, 24))


def address(port: int, base: str = "") -> str:
    return f"http://127.0.0.1:{port}/{base.strip('/')}?token={token()}"


@asynccontextmanager
async def announce(_app: object) -> AsyncIterator[None]:
    """Print the address once the port is known, and open it if there is a screen."""
    own = address(st.get_option("server.port"), st.get_option("server.baseUrlPath"))
    click.echo(f"\n  Open the dashboard at: {own}\n")
    if not st.get_option("server.headless"):
        open_browser(own)
    yield


def open_browser(own: str) -> None:
    # Every account can read a browser's command line, so it is given a private file's name.
    page = home.folder("dashboard") / "open.html"
    link = escape(own)
    home.write_atomically(
        page,
        f'<!doctype html><meta http-equiv="refresh" content="0;url={link}">'
        f'<title>memlens</title><a href="{link}">Open memlens</a>',
    )
    # Some browsers return only when they are closed.
    Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
