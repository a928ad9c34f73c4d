import csv
import io

import pytest

from memlens.errors import MemlensError
from memlens.reports.spreadsheet import to_csv

PUBLIC_COLUMNS = {
    "files": "path layout role reach chars",
    "messages": "id native_id session speaker time text",
    "claims": "id native_id layout view owner path line text origin status reach trail_end "
    "event_time written_at cluster",
    "links": "src dst kind basis score rank",
    "findings": "rule severity claim detail",
}


@pytest.mark.parametrize("table", PUBLIC_COLUMNS)
def test_public_columns_exist(hermes, table):
    assert set(PUBLIC_COLUMNS[table].split()) <= set(hermes.sql(f"FROM {table}").columns)


@pytest.mark.parametrize(
    "query",
    [
        "DROP VIEW claims",
        "CREATE TEMP TABLE claims AS SELECT 1",
        "SELECT 1; SELECT 2",
        "SET enable_external_access = true",
        "COPY claims TO '{file}.csv'",
        "ATTACH '{file}.db'",
        "SELECT * FROM read_text('{file}')",
        "SELECT * FROM glob('{file}*')",
        "SELECT nonsense FROM",
        "",
    ],
)
def test_only_one_select_on_the_snapshot_runs(hermes, tmp_path, query):
    file = tmp_path / "private.txt"
    file.write_text("private")
    with pytest.raises(MemlensError):
        hermes.sql(query.format(file=file))
    assert list(tmp_path.glob("private*")) == [file]
    assert len(hermes.sql("FROM claims")) == 39


def test_a_limit_says_when_it_cut_rows(hermes):
    assert hermes.query("FROM range(5)", limit=4).truncated
    assert not hermes.query("FROM range(4)", limit=4).truncated


def test_columns_with_one_name_are_both_kept(hermes):
    assert hermes.query("SELECT 1 AS a, 2 AS a").columns == ["a", "a_1"]


def test_no_csv_cell_is_a_formula(hermes):
    result = hermes.query("""SELECT '=1+1' AS "@a", ' +1' AS b, -1 AS c, 'x,"y"' AS d""")
    rows = list(csv.reader(io.StringIO(to_csv(result))))
    assert rows == [["'@a", "b", "c", "d"], ["'=1+1", "' +1", "-1", 'x,"y"']]
