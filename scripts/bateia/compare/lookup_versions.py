"""What differs between two versions of a lookup table, by key."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from bateia.compare.changed_rows import Side, Values, changed_rows
from bateia.core import sql
from bateia.core.errors import BateiaError
from bateia.lookups.content import StoredColumn, connect
from bateia.lookups.store import Version


@dataclass(frozen=True)
class KeyChange:
    """A key that was `added`, `removed` or `changed`, with the values that differ, as text."""

    key: str
    change: str
    before: Values
    after: Values


@dataclass(frozen=True)
class Difference:
    """The counts are of all rows, and `rows` holds the first by key. A column that changed type is in both lists."""

    name: str
    before: str
    after: str
    columns_added: list[StoredColumn]
    columns_removed: list[StoredColumn]
    added: int
    removed: int
    changed: int
    rows: list[KeyChange]


def compare_versions(old: Version, new: Version, limit: int) -> Difference:
    """Compare the columns that both versions have. Values of different types are compared as text."""
    if old.key != new.key:
        raise BateiaError(f"Rows cannot be matched: the key is {old.key} in {old.version}, {new.key} in {new.version}.")
    old.verify()
    new.verify()
    sides = (Side(each.relation, {column.name: column.type for column in each.columns}) for each in (old, new))
    with connect() as con:
        counts, first = changed_rows(con, next(sides), next(sides), [old.key], limit)
        keyed = {str(row.key[old.key]): row for row in first}
        before = _as_stored(con, old, [key for key, row in keyed.items() if row.change != "added"])
        after = _as_stored(con, new, [key for key, row in keyed.items() if row.change != "removed"])
    rows = []
    for key, row in keyed.items():
        both = (before.get(key, {}), after.get(key, {}))
        shown = ({n: v for n, v in side.items() if row.change != "changed" or n in row.after} for side in both)
        rows.append(KeyChange(key, row.change, *shown))
    return Difference(
        name=old.name,
        before=old.version,
        after=new.version,
        columns_added=[column for column in new.columns if column not in old.columns],
        columns_removed=[column for column in old.columns if column not in new.columns],
        added=counts.get("added", 0),
        removed=counts.get("removed", 0),
        changed=counts.get("changed", 0),
        rows=rows,
    )


def _as_stored(con: DuckDBPyConnection, version: Version, keys: list[str]) -> dict[str, Values]:
    """The rows with these keys, with the columns and the decimal places of this version."""
    names, key = [column.name for column in version.columns if column.name != version.key], sql.name(version.key)
    kind = sql.columns_of(con, version.relation)[version.key]
    query = f"""
        select _key, {sql.texts(names)} from {version.relation}
        join unnest(?::varchar[]) as _wanted(_key) on {key} = cast(_key as {kind})"""
    return {key: dict(zip(names, row, strict=True)) for key, row in con.execute(query, [keys]).fetchall()}
