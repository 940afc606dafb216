"""`bateia report`."""

from pathlib import Path

import click

from bateia import records
from bateia.cli import options, output
from bateia.project import find_project
from bateia.report import write_report
from bateia.warehouse import connect


@click.command("report", epilog="Example: bateia report -o report.html")
@click.argument("run", default="latest")
@click.option(
    "-o",
    "--output",
    "path",
    type=click.Path(dir_okay=False, path_type=Path),
    default="report.html",
    help="The page to write. Default: report.html.",
)
@options.warehouse
@options.project_dir
@options.as_json
def command(run: str, path: Path, warehouse: Path | None, project_dir: Path | None, as_json: bool) -> None:
    """Write a quality report on RUN (default: the latest) as one page that works offline."""
    with connect(find_project(project_dir, warehouse).warehouse) as con:
        report = write_report(
            con,
            records.read_run(con, con.execute("select max_by(run_id, started_at) from quality.runs").fetchall()[0][0]),
            path,
        )
    if as_json:
        output.print_json(report)
    else:
        output.say(f"Wrote {path} for run {report.run_id[:8]}. {report.headline}.")
