"""`bateia rollback`."""

from pathlib import Path

import click

from bateia.cli import options, output
from bateia.dbt.project import find_project
from bateia.dbt.rolling_back import rollback


@click.command("rollback", epilog="Example: bateia rollback 3f2a")
@click.argument("run", default="previous")
@options.warehouse
@options.project_dir
@options.engine
@options.as_json
def command(run: str, warehouse: Path | None, project_dir: Path | None, engine: str | None, as_json: bool) -> None:
    """Put all published tables back to an earlier release, at once.

    By default that is the release which the live one replaced. RUN may name any that `bateia runs` lists as kept.
    """
    done = rollback(find_project(project_dir, warehouse, engine), run)
    if as_json:
        output.print_json(done)
    elif done.run_id == done.replaced:
        output.say(f"Run {done.run_id[:8]} is live already.")
    else:
        output.say(f"Rolled back: `published` shows run {done.run_id[:8]}, in place of {done.replaced[:8]}.", "green")
        output.say(f"To undo it: bateia rollback {done.replaced[:8]}. The next build that passes publishes again.")
