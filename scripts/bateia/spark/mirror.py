"""A DuckDB file with a copy of Spark's sink, so that the commands that only read need no Spark."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import duckdb
from pyspark.sql import SparkSession

from bateia import sql
from bateia.records import live_run_id

# What macros/spark keeps in the sink for its own use.
_PRIVATE = ("live", "run_states")


def refresh(spark: SparkSession, path: Path) -> None:
    """Replace the file. Only the sink is copied: releases are views of Spark's files, where this machine has them."""
    names = [row.tableName for row in spark.sql("show tables in quality").collect() if row.tableName not in _PRIVATE]
    with ThreadPoolExecutor(4) as pool:
        tables = list(pool.map(lambda name: spark.table(f"quality.{name}").toArrow(), names))

    draft = path.with_suffix("") / "records.duckdb"
    draft.unlink(missing_ok=True)
    with duckdb.connect(draft) as con:
        con.execute("create schema quality")
        for name, table in zip(names, tables, strict=True):
            con.from_arrow(table).create(sql.name("quality", name))
        root = urlsplit(spark.conf.get("spark.sql.warehouse.dir") or "")
        if root.scheme in ("", "file"):
            _add_views(con, Path(root.path))
    draft.replace(path)


def _add_views(con: duckdb.DuckDBPyConnection, root: Path) -> None:
    live = live_run_id(con)
    for run_id, schema in con.execute("select distinct run_id, schema_name from quality.releases").fetchall():
        for name in (schema, "published") if run_id == live else (schema,):
            _add_schema(con, name, root / f"{schema}.db")
    for (schema,) in con.execute("select distinct schema_name from quality.nodes where kind <> 'test'").fetchall():
        _add_schema(con, schema, root / f"{schema}.db")


def _add_schema(con: duckdb.DuckDBPyConnection, schema: str, folder: Path) -> None:
    for table in folder.glob("*"):
        if files := [sql.file_literal(file) for file in table.glob("*.parquet")]:
            con.execute(
                f"create schema if not exists {sql.name(schema)}; create view {sql.name(schema, table.name)} as "
                f"from read_parquet([{', '.join(files)}], hive_partitioning = false)"
            )
