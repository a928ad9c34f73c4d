"""The dashboard. Start it with `memlens`, or `streamlit run app.py`."""

from threading import Thread

import streamlit as st

from memlens.ui.frame.access import announce
from memlens.ui.frame.navigation import main
from memlens.ui.frame.security import MIDDLEWARE
from memlens.ui.frame.warming import load_libraries

loading = Thread(target=load_libraries, daemon=True)
loading.start()


def dashboard() -> None:
    # Two threads that import one package can each get half of it.
    loading.join()
    main()


app = st.App(dashboard, middleware=MIDDLEWARE, lifespan=announce)
