"""Deleting a table that nothing uses."""

from bateia.errors import DataError
from bateia.lookups import pins
from bateia.lookups.places import Places


def delete(places: Places, name: str) -> list[str]:
    """Remove all versions of a table, unless the pin file or the live release uses it. Returns their names."""
    if name in pins.read(places.pin_file()):
        raise DataError(f"{name} was not deleted: {places.pin_file()} pins it. Remove the pin and build first.")
    return places.store().remove(name)
