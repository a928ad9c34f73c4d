"""The read-only SQL box."""

import pandas as pd
import streamlit as st

from memlens.errors import MemlensError
from memlens.language.sentences import count
from memlens.reports.spreadsheet import to_csv
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import address
from memlens.ui.widgets import markup

MOST_ROWS = 10_000
EXAMPLE = """SELECT text, origin, reach, path, line
FROM claims
WHERE status = 'current'
ORDER BY position
LIMIT 100"""


def sql_box(snapshot: Snapshot) -> None:
    with st.form("sql", border=False):
        key = address.private("sql", EXAMPLE)
        query = st.text_area("One SELECT query, in DuckDB's SQL", key=key, height=150)
        st.form_submit_button("Run query", type="primary")
    try:
        result = snapshot.query(query, MOST_ROWS)
    except MemlensError as error:
        message, _, pointer = str(error).partition("\n\n")
        markup.error(message)
        if pointer:
            st.code(pointer, language=None)
    else:
        shown = [[_displayable(value) for value in row] for row in result.rows]
        st.dataframe(pd.DataFrame(shown, columns=result.columns), hide_index=True, placeholder="")
        with st.container(horizontal=True, vertical_alignment="center"):
            # The mark makes Excel read the file as UTF-8.
            data = to_csv(result).encode("utf-8-sig")
            st.download_button("Download CSV", data, "query.csv", "text/csv", on_click="ignore")
            rest = (
                " There are more; `memlens sql --csv` prints them all." if result.truncated else ""
            )
            st.caption(f"{count(len(result.rows), 'row')}.{rest}")
    with st.expander("Tables and their columns"):
        for table, columns in snapshot.tables().items():
            markup.show(markup.box("heading", table), markup.box("quiet", ", ".join(columns)))


def _displayable(value: object) -> object:
    too_large = isinstance(value, int) and abs(value) >= 2**63
    return str(value) if too_large or isinstance(value, dict | list | tuple | bytes) else value
