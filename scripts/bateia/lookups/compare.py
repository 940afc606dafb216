"""What differs between two versions of a lookup table, by key."""

from dataclasses import dataclass

from bateia.core import sql
from bateia.core.errors import BateiaError
from bateia.lookups.content import Column, connect
from bateia.lookups.store import Version


@dataclass(frozen=True)
class RowChange:
    """A key that was `added`, `removed` or `changed`, with the values that differ, as text."""

    key: str
    change: str
    before: dict[str, str | None]
    after: dict[str, str | None]


@dataclass(frozen=True)
class Difference:
    """The counts are of all rows, and `rows` holds the first by key. A column that changed type is in both lists."""

    name: str
    before: str
    after: str
    columns_added: list[Column]
    columns_removed: list[Column]
    added: int
    removed: int
    changed: int
    rows: list[RowChange]


def compare(old: Version, new: Version, limit: int) -> Difference:
    """Compare the columns that both versions have. Values of different types are compared as text."""
    if old.key != new.key:
        raise BateiaError(f"Rows cannot be matched: the key is {old.key} in {old.version}, {new.key} in {new.version}.")
    old.verify()
    new.verify()
    old_types, new_types = ({column.name: column.type for column in each.columns} for each in (old, new))

    def same(name: str) -> str:
        cast = "" if old_types[name] == new_types[name] else "::varchar"
        return f"(a.{sql.name(name)}{cast} is not distinct from b.{sql.name(name)}{cast})"

    key = sql.name(old.key)
    shared = [name for name in new_types if name in old_types]
    differing = ", ".join(f"if({same(name)}, null, {sql.literal(name)})" for name in shared)
    with connect() as con:
        con.execute(
            f"create table changes as select coalesce(a.{key}::varchar, b.{key}::varchar) as key,"
            f" case when a.{key} is null then 'added' when b.{key} is null then 'removed' else 'changed' end as change,"
            f" [{differing}] as differing, {_texts('a', old)} as before, {_texts('b', new)} as after"
            f" from {old.relation} as a full join {new.relation} as b on {same(old.key)}"
            f" where not ({' and '.join(map(same, shared))})"
        )
        counts = dict(con.execute("select change, count(*) from changes group by change").fetchall())
        first = con.execute("select * from changes order by key limit ?", [limit]).fetchall()
    rows = []
    for value, change, names, before, after in first:
        shown = (set(names) if change == "changed" else {*old_types, *new_types}) - {old.key}
        before = {} if change == "added" else {n: v for n, v in zip(old_types, before, strict=True) if n in shown}
        after = {} if change == "removed" else {n: v for n, v in zip(new_types, after, strict=True) if n in shown}
        rows.append(RowChange(value, change, before, after))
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


def _texts(side: str, version: Version) -> str:
    return "[" + ", ".join(f"{sql.name(side, column.name)}::varchar" for column in version.columns) + "]"
