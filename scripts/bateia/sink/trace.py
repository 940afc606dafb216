"""Everything that is recorded about one run."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from bateia.core import sql
from bateia.sink import releases
from bateia.sink.records import Failure, Node, Run, from_row, read_nodes, rows

_WORST_FIRST = ("fail", "quarantine", "warn", "skipped", "pass")


@dataclass(frozen=True)
class Trace(Run):
    """A run with its checks worst first, the first rows that broke each, its nodes, and its release's state."""

    release: str | None
    failures: list[Failure]
    nodes: list[Node]


def trace(con: DuckDBPyConnection, run: Run) -> Trace:
    query = f"""
        select * from quality.failures where run_id = {sql.literal(run.run_id)}
        order by table_name, rule, source_file, source_line, row_key"""
    return Trace(
        **vars(run) | {"checks": sorted(run.checks, key=lambda check: _WORST_FIRST.index(check.status))},
        release=releases.states(con).get(run.run_id),
        failures=[from_row(Failure, row) for row in rows(con, query)],
        nodes=read_nodes(con, run.run_id),
    )
