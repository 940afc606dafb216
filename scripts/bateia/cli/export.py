"""`bateia export`."""

import click
from duckdb import DuckDBPyConnection

from bateia.cli import output, read_only
from bateia.export import export


@click.command("export", epilog="Example: bateia export ~/shared/olist --format csv")
@click.argument("folder", metavar="DIR")
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["parquet", "csv"]),
    default="parquet",
    envvar="BATEIA_EXPORT_FORMAT",
    show_default=True,
    help="The kind of file.",
)
@read_only.with_warehouse
def command(con: DuckDBPyConnection, folder: str, file_format: str, as_json: bool) -> None:
    """Write the live release and the sink to DIR, with a manifest, and switch to them at once.

    Point BI tools at DIR/current, since one that holds the warehouse open blocks every build.
    DIR may be an s3:// address; there, manifest.json alone names the current export.
    """
    if not folder:
        raise click.BadParameter("it is empty.", param_hint="DIR")
    manifest = export(con, folder, file_format)
    if as_json:
        return output.print_json(manifest)
    tables = sum(file.schema == "published" for file in manifest.files)
    output.say(f"Exported run {manifest.run_id[:8]} as {file_format}: {tables} published tables and the sink.", "green")
    output.say(f"{folder.rstrip('/')}/manifest.json lists the files, which are in {manifest.folder}.")
