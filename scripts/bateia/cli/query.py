"""`bateia query`."""

import click
from duckdb import DuckDBPyConnection

from bateia.cli import reading, rows
from bateia.history.reading import query


@click.command("query", epilog='Example: bateia query "select outcome, sum(rows) from ledger group by all"')
@click.argument("text", metavar="SQL")
@reading.limit(None, rows.LIMIT_HELP)
@reading.as_csv
@reading.with_warehouse
def command(con: DuckDBPyConnection, text: str, limit: int | None, as_csv: bool, as_json: bool) -> None:
    """Run one select on the warehouse, read-only.

    A name with no schema is looked for in `published`, then in `quality`. No other file can be read or written.
    """
    rows.print_rows(con, query(con, text), limit, as_csv=as_csv, as_json=as_json)
