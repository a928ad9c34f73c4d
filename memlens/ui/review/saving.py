"""What follows a change to a review or the guide."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from memlens.errors import MemlensError
from memlens.ui.widgets import markup


@contextmanager
def saving() -> Iterator[None]:
    """Redraw the page after the change inside it, or show why that change was refused."""
    try:
        yield
    except MemlensError as error:
        markup.error(str(error))
    else:
        st.rerun()
