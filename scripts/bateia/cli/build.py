"""`bateia build`."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any

import click
from rich import progress

from bateia.cli import options, output, summary
from bateia.dbt.building import build
from bateia.dbt.runner import Progress

EXIT_CODES = {"published": 0, "unpublished": 0, "stopped": 1}


@click.command("build", epilog="Example: bateia build --data-dir ~/Downloads/olist")
@options.data_dir
@options.warehouse
@options.project_dir
@options.engine
@click.option("--no-publish", is_flag=True, help="Make a trial run, to compare with `bateia diff`.")
@click.option("--allow-shrink", is_flag=True, help="Accept far fewer rows than the live release has.")
@options.date_order
@options.decimal_mark
@options.deps_file
@options.lookups_dir
@options.as_json
def command(no_publish: bool, as_json: bool, **settings: Any) -> None:
    """Build and check everything, and publish it if all is well."""
    with live_progress() as on_progress:
        run = build(publish=not no_publish, on_progress=on_progress, **settings)
    if as_json:
        output.print_json(run)
    else:
        summary.print_summary(run)
    sys.exit(EXIT_CODES.get(run.status, 2))


@contextlib.contextmanager
def live_progress() -> Iterator[Callable[[Progress], None]]:
    """A bar on standard error while dbt runs, when that is a terminal."""
    console = output.console(stderr=True)
    columns = (
        progress.SpinnerColumn(),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    with progress.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("starting dbt", total=None)

        def show(step: Progress) -> None:
            doing = "recording the run" if step.done >= step.total else output.printable(step.node)
            bar.update(task, completed=step.done, total=step.total + 1, description=doing)

        yield show
