"""The releases that the report speaks of and reads from."""

from dataclasses import dataclass
from datetime import datetime

from duckdb import DuckDBPyConnection

from bateia.core import sql
from bateia.sink import records


@dataclass(frozen=True)
class Release:
    """A run's stored tables. `columns` maps each table to its columns, and is empty once the release is pruned."""

    run_id: str
    schema: str
    built_at: datetime
    restored_at: datetime | None
    failed_checks: int
    is_live: bool
    columns: dict[str, list[str]]

    def has(self, table: str, columns: str) -> bool:
        """Whether the table is there with these columns, separated by spaces."""
        return set(columns.split()) <= set(self.columns.get(table, ()))

    def table(self, name: str) -> str:
        return sql.name(self.schema, name)


def read_release(con: DuckDBPyConnection, run_id: str | None) -> Release | None:
    """The release that this run made, if it made one."""
    this_run = f"run_id = {sql.literal(run_id or '')}"
    found = records.rows(
        con,
        f"""select run_id, schema_name as schema, min(happened_at) as built_at,
            max(happened_at) filter (event = 'rolled_back') as restored_at,
            (select count(*) from quality.checks where {this_run} and status = 'fail') as failed_checks
        from quality.releases where {this_run} group by run_id, schema_name""",
    )
    if not found:
        return None
    columns = con.execute(
        f"""select table_name, list(column_name) from duckdb_columns()
        where database_name = current_database() and schema_name = {sql.literal(found[0]["schema"])} group by all"""
    )
    return Release(**found[0], columns=dict(columns.fetchall()), is_live=run_id == records.live_run_id(con))
