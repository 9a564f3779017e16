"""`footy sql`."""

import pytest

from footy_assets.errors import InputError
from footy_assets_tests.synthetic_warehouse import run_for_json, run_in_process, write_warehouse


@pytest.fixture
def home_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.csv").write_text("a\n1\n")
    return write_warehouse(tmp_path / "home", [{"epa": 1.0}, {"epa": 2.0, "desc": "=1+1"}])


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_query_prints_each_format(home_path):
    query = 'select "desc", epa from plays order by epa desc;'
    assert run_for_json(home_path, "sql", query) == [{"desc": "=1+1", "epa": 2.0}, {"desc": "A play.", "epa": 1.0}]
    assert run_in_process(home_path, "sql", query, "--format", "csv") == "desc,epa\n'=1+1,2.0\nA play.,1.0\n"
    assert run_in_process(home_path, "sql", query).splitlines()[-1].split() == ["A", "play.", "1"]


def test_json_keeps_decimals_as_numbers_and_repeated_columns(home_path):
    query = "select 1.5 as a, 'nan'::double as a, [0.5, 'inf'::double] as b, date '2020-01-02' as c"
    assert run_for_json(home_path, "sql", query) == [{"a": 1.5, "a_1": None, "b": [0.5, None], "c": "2020-01-02"}]


@pytest.mark.parametrize("query", ["describe plays", "show tables", "summarize select epa from plays", "from teams"])
def test_other_forms_of_select_run(home_path, query):
    assert run_for_json(home_path, "sql", query)


def test_table_format_is_limited_and_csv_is_not(home_path):
    assert len(run_in_process(home_path, "sql", "from range(25000)").splitlines()) == 1002
    assert len(run_in_process(home_path, "sql", "from range(25000)", "--format", "csv").splitlines()) == 25001


@pytest.mark.parametrize(
    "query",
    [
        "delete from plays",
        "create table memory.copy as from plays",
        "copy plays to 'out.csv'",
        "copy plays to 'home/warehouse.duckdb' (format csv)",
        "explain analyze copy plays to 'out.csv'",
        "export database 'exported'",
        "attach 'other.duckdb'",
        "set enable_external_access = true",
        "select 1; copy plays to 'out.csv'",
        "from 'notes.csv'",
        "from glob('*')",
        "from query('copy plays to ''out.csv''')",
        "from enable_logging(storage = 'file', storage_path = 'logs')",
        "from enable_logging(storage = 'file', storage_path = 'home/warehouse.duckdb.wal')",
        "from enable_profiling(format := 'json', save_location := 'profile.json')",
        "",
    ],
)
def test_query_that_would_write_or_read_other_files_is_rejected(home_path, tmp_path, query):
    files = read_files(tmp_path)
    with pytest.raises(InputError):
        run_in_process(home_path, "sql", query)
    assert read_files(tmp_path) == files


def test_extensions_are_neither_installed_nor_loaded_on_demand(home_path):
    settings = ("autoinstall_known_extensions", "autoload_known_extensions", "enable_external_access")
    query = f"select {', '.join(f'current_setting({name!r})' for name in settings)}"
    assert list(run_for_json(home_path, "sql", query)[0].values()) == [False] * 3
    with pytest.raises(InputError, match="read-only"):
        run_in_process(home_path, "sql", "install './absent.duckdb_extension'")


@pytest.mark.parametrize(("query", "message"), [("selec 1", "syntax error"), ("select epaa from plays", "epaa")])
def test_invalid_query_raises_with_the_cause(home_path, query, message):
    with pytest.raises(InputError, match=message):
        run_in_process(home_path, "sql", query)
