"""`bateia deps`: preview and write the pins of the lookup tables."""

from pathlib import Path

import click

from bateia.cli import output
from bateia.cli.lookup_options import with_places
from bateia.lookups import pins
from bateia.lookups.places import Places


@click.group()
def command() -> None:
    """Choose the version of each lookup table that builds read.

    \b
    Example: bateia deps update rates
    """


@command.command("list")
@with_places
def list_pins(places: Places, as_json: bool) -> None:
    """Show each table's pin beside its latest version. Nothing is written.

    \b
    Example: bateia deps list --deps-file deps.prod.yml
    """
    updates = pins.preview(places.pin_file(), places.store())
    _show(places.pin_file(), updates, as_json, ("pinned", "latest"))
    if not as_json and any(update.status in ("new", "changed") for update in updates):
        output.say(f"`bateia deps update` writes the latest versions to {places.pin_file()}.")


@command.command()
@click.argument("name", required=False)
@click.option("--version", metavar="VERSION", help="Pin this version of NAME in place of the latest.")
@with_places
def update(name: str | None, version: str | None, places: Places, as_json: bool) -> None:
    """Pin the latest version of NAME, or of every table.

    \b
    Example: bateia deps update rates --deps-file trial.yml
    """
    if version is not None and name is None:
        raise click.UsageError("--version needs the NAME of a table.")
    updates = pins.update(places.pin_file(), places.store(), name, "latest" if version is None else version)
    _show(places.pin_file(), updates, as_json, ("was", "now"))
    if not as_json:
        output.say(f"Wrote {places.pin_file()}. The next build with this file reads these versions.")


def _show(file: Path, updates: list[pins.Update], as_json: bool, headers: tuple[str, str]) -> None:
    if as_json:
        output.print_json({"deps_file": file, "tables": updates})
    elif updates:
        rows = [(u.name, u.pinned and u.pinned.version, u.latest and u.latest.version, u.status) for u in updates]
        output.print_table(("table", *headers, "status"), rows)
    else:
        output.say("There are no pins and no lookup tables. `bateia table upload` makes one.")
