"""What dbt's process does around a dbt command on Spark."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.spark.impl import SparkAdapter
from pyspark.sql import SparkSession

from bateia import plugin
from bateia.core.errors import BateiaError
from bateia.dbt.runner import Outcome
from bateia.engines import warehouse
from bateia.engines.spark import leftovers, mirror, seeds, session
from bateia.export import export_for_dbt
from bateia.sink.records import read_run


def run(records: Path, invoke: Callable[[], tuple[bool, str | None, str]]) -> Outcome:
    """Open Spark, let `invoke` run dbt and give its success, error and run id, and mirror the sink into `records`."""
    try:
        with session.opened(records.with_suffix("")) as spark:
            _offer_python(spark, records)
            success, error, run_id = invoke()
            if not run_id and not success:
                return Outcome(success, error, None)
            try:
                mirror.refresh(spark, records)
            except Exception as failure:
                return Outcome(False, error or f"Cannot read Spark's records: {session.reason(failure)}", None)
            with warehouse.connect(records) as con:
                return Outcome(success, error, read_run(con, run_id))
    except (BateiaError, OSError) as failure:
        return Outcome(False, str(failure), None)


def _offer_python(spark: SparkSession, records: Path) -> None:
    """dbt-spark has no plugins, so its adapter gets the one method through which macros call Python."""
    folder = records.with_suffix("")
    own: dict[str, Callable[..., Any]] = {
        "load_seed": partial(seeds.load_seed, spark, folder / "inputs"),
        "clear_leftovers": partial(leftovers.clear, spark),
        "export": partial(_export, spark, records),
    }

    def call_bateia(_: SparkAdapter, call: dict[str, Any]) -> None:
        with duckdb.connect(config={"temp_directory": str(folder / "spill")}) as con:
            plugin.answer(call, con, own.get(call["function"]))

    adapter: Any = SparkAdapter
    adapter.call_bateia = call_bateia
    adapter._available_ |= {"call_bateia"}


def _export(spark: SparkSession, records: Path, _: duckdb.DuckDBPyConnection, **settings: str) -> str:
    mirror.refresh(spark, records)
    with warehouse.connect(records) as con:
        return export_for_dbt(con, **settings)
