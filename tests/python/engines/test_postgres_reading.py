"""What the commands see of a PostgreSQL server: every value exactly, and no more rows than they ask for."""

import datetime
from decimal import Decimal

import duckdb
import pytest

from bateia.core.errors import BateiaError, NoRecords
from postgres_kit import PASSWORD

pytestmark = pytest.mark.postgres

# name: (the value on the server, its type here, its value here)
VALUES = {
    "words": (r"""e'a,"b"\r\n\\.\n😀'""", "VARCHAR", 'a,"b"\r\n\\.\n😀'),
    "empty": ("''::text", "VARCHAR", ""),
    "long": ("repeat('x', 3000000)", "VARCHAR", "x" * 3_000_000),
    "cents": ("12.50::numeric(18,2)", "DECIMAL(18,2)", Decimal("12.50")),
    "total": ("12.50 + 1", "DECIMAL(38,2)", Decimal("13.50")),
    "third": ("1 / 3.0", "DECIMAL(38,20)", Decimal("0.33333333333333333333")),
    "huge": ("10::numeric ^ 40::int", "VARCHAR", "1" + "0" * 40 + "." + "0" * 16),
    "no_number": ("'NaN'::numeric", "VARCHAR", "NaN"),
    "double": ("0.1::float8 + 0.2::float8", "DOUBLE", 0.1 + 0.2),
    "flag": ("true", "BOOLEAN", True),
    "day": ("date '2018-03-04'", "DATE", datetime.date(2018, 3, 4)),
    "moment": ("timestamp(3) '2018-03-04 05:06:07.12'", "TIMESTAMP", datetime.datetime(2018, 3, 4, 5, 6, 7, 120000)),
    "span": ("interval '-2 days 3 hours'", "INTERVAL", datetime.timedelta(days=-2, hours=3)),
    "bytes": (r"'\x00ff'::bytea", "BLOB", b"\x00\xff"),
    "names": ("""array['a,b', null, 'NULL', '"']""", "VARCHAR[]", ["a,b", None, "NULL", '"']),
    "amounts": ("array[1234567890123456.78]::numeric(18,2)[]", "DECIMAL(18,2)[]", [Decimal("1234567890123456.78")]),
    'odd "name" %s': ("""'{"a": 1}'::jsonb""", "VARCHAR", '{"a": 1}'),
}


@pytest.fixture(scope="module")
def database(postgres_server):
    made = postgres_server.new_database()
    cells = ", ".join(f'{value} as "{name.replace(chr(34), chr(34) * 2)}"' for name, (value, _, _) in VALUES.items())
    made.sql(f"""
        create schema s; create table s.kinds as select 1 as id, {cells}; insert into s.kinds values (2);
        create view s.traps as
        select n, n::text as label, 1 / (n - 3) as trap, 1.0 / (n - 3) as open_trap from generate_series(1, 5) as n;
        create view s.plain_traps as select n, label, trap from s.traps""")
    return made


@pytest.fixture(scope="module")
def con(database):
    from bateia.engines.postgres import remote

    return remote.tables(database.target)


@pytest.mark.parametrize("name", VALUES)
def test_a_value_and_a_null_arrive_exactly(con, name):
    found = con.execute(f'select "{name.replace(chr(34), chr(34) * 2)}" from s.kinds order by id')
    assert (str(found.description[0][1]), found.fetchall()) == (VALUES[name][1], [(VALUES[name][2],), (None,)])


def test_only_the_columns_and_rows_of_a_query_are_fetched(database):
    from bateia.engines.postgres import remote

    con = remote.tables(database.target)
    assert con.execute("select count(*), max(label) from s.plain_traps where n > 1").fetchall() == [(4, "5")]
    assert con.execute("select trap from s.plain_traps where label = '4'").fetchall() == [(1,)]
    assert con.execute("select count(*) from s.plain_traps where label = '4' or n = 1").fetchall() == [(2,)]
    with pytest.raises(duckdb.Error, match="division by zero"):
        con.execute("select trap from s.plain_traps").fetchall()


def test_a_database_with_no_records_or_a_wrong_password_is_named(database):
    from bateia.engines.postgres import remote

    with pytest.raises(NoRecords, match=database.name):
        remote.connect(database.target)
    with pytest.raises(BateiaError, match="Cannot connect") as refusal:
        remote.connect(database.target | {"password": PASSWORD + "x", "user": "nobody_at_all"})
    assert "s3cret" not in str(refusal.value)
