"""`bateia.create_table_from_dataframe`."""

import threading
from datetime import UTC, date, datetime, time
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import bateia
from bateia.lookups.store import Store

COLUMNS = {
    "id": ["a", "b"],
    "count": [2**53 + 1, None],
    "price": [Decimal("1.10"), None],
    "share": [0.1, None],
    "open": [True, None],
    "day": [date(2018, 3, 4), None],
    "seen": [datetime(2018, 3, 4, 5, 6, 7, 8), None],
    "closes": [time(18, 30), None],
}


def create(folder, frame, key="id", **options):
    return bateia.create_table_from_dataframe("shops", frame, key, warehouse=folder / "w.duckdb", **options)


def rows(version):
    return duckdb.connect().execute(f"from {version.relation}").fetchall()


def test_each_kind_of_frame_gives_the_same_types_values_and_digest(tmp_path):
    frames = [
        pa.table(COLUMNS | {"_warnings": [["late"], []]}),
        pl.DataFrame(COLUMNS).with_columns(pl.col("id").cast(pl.Categorical)),
        pd.DataFrame(COLUMNS | {"count": pd.array(COLUMNS["count"], "Int64")}).set_index("id"),
    ]
    versions = [create(tmp_path, frame).wait() for frame in frames]
    types = ["text", "integer", "decimal", "float", "boolean", "date", "timestamp", "time"]
    for version in versions:
        assert [column.type for column in version.columns] == types
        assert rows(version) == list(zip(*COLUMNS.values(), strict=True))
    assert len({version.digest for version in versions}) == 1
    assert Store(tmp_path / "lookups").history("shops") == versions


def test_the_status_is_processing_then_ready_and_later_edits_are_not_stored(tmp_path, monkeypatch):
    go, add = threading.Event(), Store.add
    monkeypatch.setattr(Store, "add", lambda *arguments: go.wait(30) and add(*arguments))
    frame = pd.DataFrame({"id": [1, 2]})
    upload = create(tmp_path, frame)
    frame.loc[0, "id"] = 9
    assert upload.status == "Processing"
    go.set()
    assert rows(upload.wait()) == [(1,), (2,)]
    assert (upload.status, upload.error) == ("Ready", None)
    assert [upload.version] == Store(tmp_path / "lookups").version_names("shops")


def test_a_late_long_decimal_is_not_rounded(tmp_path):
    frame = pd.DataFrame({"id": range(5000), "rate": [Decimal("1.5")] * 4999 + [Decimal("1.23456")]})
    assert rows(create(tmp_path, frame).wait())[-1] == (4999, Decimal("1.23456"))


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (pd.DataFrame({"id": [1, 2, 1]}), "'1' is repeated in rows 1, 3"),
        (pd.DataFrame({"id": [1.0, float("nan")]}), "null or empty in row 2"),
        (pd.DataFrame({"id": [1], 0: [1]}), "name 0 does not match"),
        (pd.DataFrame([[1, 2]], columns=["id", "id"]), "'id' is there 2 times"),
        (pa.table({"id": [1], "iD": [1]}), "'id' is there 2 times"),
        (pd.DataFrame({"id": [1, "a"]}), "'id' mixes values of the types int and str"),
        (pd.DataFrame({"id": [date(2018, 1, 1), datetime(2018, 1, 2, 3)]}), "date and datetime"),
        (pd.DataFrame({"id": [1], "at": [datetime(2018, 1, 1, tzinfo=UTC)]}), "'at' has the unsupported type"),
        (pd.DataFrame({"id": [1], "at": [time(1, tzinfo=UTC)]}), "'at' has the unsupported type"),
        (pd.DataFrame({"id": [1], "z": [1j]}), "'z' has the unsupported type"),
        (pl.DataFrame({"id": [1], "tags": [["a"]]}), "'tags' has the unsupported type"),
        (pl.DataFrame({"id": [1], "big": pl.Series([1], dtype=pl.Int128)}), "Int128"),
        (pa.table({"id": [1], "empty": [None]}), "'empty' has the unsupported type null"),
        (pa.table({"id": pa.array([1], pa.timestamp("ns"))}), "finer than a microsecond in row 1"),
        (pa.table({"id": pa.array([1], pa.time64("ns"))}), "finer than a microsecond in row 1"),
        (pa.table({"id": [1, 2, 3, 4]}), "4 rows and the maximum is 3"),
        ([{"id": 1}], "must be a pandas or Polars DataFrame"),
        (pl.LazyFrame({"id": [1]}), "must be a pandas or Polars DataFrame"),
    ],
)
def test_a_refusal_is_the_status_error_and_leaves_nothing(tmp_path, caplog, frame, message):
    upload = create(tmp_path, frame, max_rows=3)
    with pytest.raises(bateia.BateiaError, match=message):
        upload.wait()
    assert (upload.status, upload.version) == ("Error", None)
    assert message in upload.error
    assert message in caplog.text
    assert list(tmp_path.iterdir()) == []
