"""A DuckDB file with a copy of Spark's sink, so that the commands that only read need no Spark."""

import contextlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
from pyspark.sql import SparkSession

from bateia.core import sql, types
from bateia.engines.spark.session import tables_folder
from bateia.sink.records import live_run_id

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
        con.execute("create schema quality; create table table_folders (path text)")
        for name, table in zip(names, tables, strict=True):
            con.from_arrow(table).create(sql.name("quality", name))
        if root := tables_folder(spark):
            con.execute("insert into table_folders values (?)", [str(root)])
            _add_views(con, root)
    draft.replace(path)


def _add_views(con: duckdb.DuckDBPyConnection, root: Path) -> None:
    live = live_run_id(con)
    for run_id, schema in con.execute("select distinct run_id, schema_name from quality.releases").fetchall():
        for name in (schema, "published") if run_id == live else (schema,):
            _add_schema(con, name, root / f"{schema}.db")
    for (schema,) in con.execute("select distinct schema_name from quality.nodes where kind <> 'test'").fetchall():
        _add_schema(con, schema, root / f"{schema}.db")
    _add_routed(con)


def _add_routed(con: duckdb.DuckDBPyConnection) -> None:
    """Spark's views have no files. Those of the kept and the rejected rows are remade, to look into a stopped run."""
    query = """
        select distinct on (part.schema_name, part.name)
            part.schema_name, part.name, tagged.schema_name, tagged.name, part.name = tagged.rules_of
        from quality.nodes as tagged
        join quality.runs using (run_id)
        join quality.nodes as part on part.run_id = tagged.run_id and part.kind = 'model' and part.name <> tagged.name
        left join quality.datasets as data on data.run_id = part.run_id and data.name = part.name
        where tagged.rules_of in (part.name, data.rejects_of)
        order by runs.started_at desc"""
    for *names, kept in con.execute(query).fetchall():
        dropped, split = ("_failed_rules", types.IS_KEPT) if kept else ("_warnings", types.IS_REJECTED)
        with contextlib.suppress(duckdb.CatalogException, duckdb.BinderException):
            con.execute(
                f"create view if not exists {sql.name(*names[:2])} as "
                f"select * exclude ({dropped}) from {sql.name(*names[2:])} where {split}"
            )


def _add_schema(con: duckdb.DuckDBPyConnection, schema: str, folder: Path) -> None:
    for table in folder.glob("*"):
        if files := [sql.file_literal(file) for file in table.glob("*.parquet")]:
            con.execute(
                f"create schema if not exists {sql.name(schema)}; create view {sql.name(schema, table.name)} as "
                f"from read_parquet([{', '.join(files)}], hive_partitioning = false)"
            )
