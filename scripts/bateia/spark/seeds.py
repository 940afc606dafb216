"""Loads a dbt seed into Spark. Spark's CSV reader loses rows, so the intake parses the file and hands over Parquet."""

from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from pyspark.sql import SparkSession

from bateia import seeds, sql

_TYPES = {"VARCHAR": "string", "TIMESTAMP": "timestamp_ntz"}


def load_seed(spark: SparkSession, inputs: Path, con: DuckDBPyConnection, table: str, **seed: Any) -> dict[str, Any]:
    """As `bateia.seeds.load_seed`, for a table of Spark's whose rows are kept in a folder under `inputs`."""
    report = seeds.load_seed(con, "parsed", **seed)
    folder = inputs / seed["name"]
    folder.mkdir(parents=True, exist_ok=True)
    spark.sql(f"drop table if exists {table}")
    con.execute(f"copy parsed to {sql.literal(str(folder / 'rows.parquet'))}")
    described = con.execute("describe parsed").fetchall()
    columns = ", ".join(f"{_name(name)} {_TYPES.get(type_, type_)}" for name, type_, *_ in described)
    place = str(folder).replace("'", "\\'")
    spark.sql(f"create table {table} ({columns}) using parquet location 'file:{place}'")
    return report


def _name(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"
