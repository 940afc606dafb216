"""Deleting a table that nothing uses."""

import contextlib

from bateia.core.errors import DataError, NoRecords
from bateia.dbt.project import Project
from bateia.lookups import pins
from bateia.lookups.places import Places
from bateia.sink import records


def delete(places: Places, name: str) -> list[str]:
    """Remove all versions of a table, unless the pin file or the live release uses it. Returns their names."""
    if name in pins.read(places.pin_file()):
        raise DataError(f"{name} was not deleted: {places.pin_file()} pins it. Remove the pin and build first.")
    if version := _live_version(places.project, name):
        raise DataError(f"{name} was not deleted: the live release was built from {version}. Build without it first.")
    return places.store().remove(name)


def _live_version(project: Project, name: str) -> str | None:
    version: str | None = None
    with contextlib.suppress(NoRecords), project.connect() as con:
        found = con.execute(
            "select max(version) from quality.datasets where role = 'lookup' and name = ? and run_id = ?",
            [name, records.live_run_id(con)],
        )
        version = found.fetchall()[0][0]
    return version
