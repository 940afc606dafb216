"""Every value of an export reads back from Parquet as it was."""

import duckdb
import pytest

from bateia.export.exact_parquet import exact_query

WIDEST = "170141183460469231731687303715884105727::hugeint"
KEPT_AS = {
    "interval '1 month 3 days 1 microsecond'": "VARCHAR",
    "timestamp '2020-01-01' - timestamp '2020-01-02 03:00'": "VARCHAR",
    "'12:00:00+03'::timetz": "VARCHAR",
    "sum(9007199254740993)": "DECIMAL(38,0)",
    "9007199254740993::uhugeint": "DECIMAL(38,0)",
    WIDEST: "VARCHAR",
    "[sum(9007199254740993), null]": "DECIMAL(38,0)[]",
    f"[1, {WIDEST}]": "VARCHAR[]",
    "[sum(9007199254740993)]::hugeint[1]": "DECIMAL(38,0)[]",
    """{'s': sum(9007199254740993), 'a "b"': 1}""": 'STRUCT(s DECIMAL(38,0), "a ""b""" INTEGER)',
    "map {sum(9007199254740993): [-sum(9007199254740993)]}": "MAP(DECIMAL(38,0), DECIMAL(38,0)[])",
    "[to_microseconds(1), to_days(-1)]": "VARCHAR[]",
    "null::hugeint": "DECIMAL(38,0)",
    "'2020-01-01 00:00:00.123456789'::timestamp_ns": "TIMESTAMP_NS",
    "'INTERVAL'::enum('INTERVAL')": "VARCHAR",
    "[1.50]": "DECIMAL(3,2)[]",
}


@pytest.mark.parametrize("value", KEPT_AS)
def test_a_value_survives(value, tmp_path):
    with duckdb.connect() as con:
        con.execute(f"create table t as select {value} as v")
        con.execute(f"copy ({exact_query(con, 't')}) to '{tmp_path}/t.parquet'")
        same = "cast_to_type(back.v, t.v)::text is not distinct from t.v::text"
        read = f"select {same}, typeof(back.v) from t, '{tmp_path}/t.parquet' as back"
        assert con.execute(read).fetchall() == [(True, KEPT_AS[value])]
