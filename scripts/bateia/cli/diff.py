"""`bateia diff`."""

import click
from duckdb import DuckDBPyConnection

from bateia.cli import diff_sections, output, reading
from bateia.cli.sections import print_sections
from bateia.history.diff import choose_runs, diff


@click.command("diff", epilog="Example: bateia build --no-publish && bateia diff")
@reading.two_runs
@reading.limit(5, "List this many rows and keys of each table.")
@reading.with_warehouse
def command(con: DuckDBPyConnection, runs: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Show the rows and money that differ between two runs, and the cause.

    By default it compares the last two releases, or after a trial run, the live release with the trial.
    One run is compared with the release that it replaced or would replace.
    """
    found = diff(con, *choose_runs(con, runs), limit)
    if as_json:
        return output.print_json(found)
    output.say(diff_sections.headline(found), "bold")
    print_sections(diff_sections.sections(found))
