"""`bateia runs`."""

import click
from duckdb import DuckDBPyConnection

from bateia.cli import output, read_only
from bateia.sink import releases
from bateia.sink.runs import summaries


@click.command("runs", epilog="Example: bateia runs --limit 5")
@read_only.limit(20, "List this many runs at most.")
@read_only.with_warehouse
def command(con: DuckDBPyConnection, limit: int, as_json: bool) -> None:
    """List the runs, newest first, and what became of their releases."""
    runs = summaries(con, limit + 1)
    runs, more = runs[:limit], len(runs) > limit
    rollbacks = [each for each in reversed(releases.events(con)) if each.event == "rolled_back"]
    rollbacks = [each for each in rollbacks if not more or each.happened_at >= runs[-1].started_at]
    if as_json:
        return output.print_json({"runs": runs, "rollbacks": rollbacks})
    output.print_table(
        ["Run", "Started (UTC)", "Command", "Status", "Release", "Checks", "Failed", "Warned", "Set aside"],
        [
            (
                *(run.run_id[:8], f"{run.started_at:%Y-%m-%d %H:%M:%S}", run.command, run.status, run.release),
                *(run.checks, run.failed, run.warned, run.set_aside),
            )
            for run in runs
        ],
        grouped=True,
    )
    for each in rollbacks:
        output.say(f"Rolled back to {each.run_id[:8]} at {each.happened_at:%Y-%m-%d %H:%M:%S}.")
    if more:
        output.say("There are older runs: use --limit.", "dim")
