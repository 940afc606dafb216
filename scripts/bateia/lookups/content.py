"""What a lookup table may hold, and the digest of what it holds."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from bateia.core import sql
from bateia.core.errors import DataError
from bateia.core.types import BOOKKEEPING, family

MAX_ROWS = 5_000_000
COLUMN_NAME = re.compile("[a-z][a-zA-Z0-9_]*")
_SHOWN = 5
# Each supported family of types, and the type that it is stored as. A decimal keeps its own.
_STORED_AS = {
    **{"integer": "BIGINT", "decimal": None, "float": "DOUBLE", "boolean": "BOOLEAN", "text": "VARCHAR"},
    **{"date": "DATE", "timestamp": "TIMESTAMP", "time": "TIME"},
}


@dataclass(frozen=True)
class StoredColumn:
    """A column of a version. `type` is one of the supported types, such as `integer` or `text`."""

    name: str
    type: str


@dataclass(frozen=True)
class Upload:
    """Rows that wait in a DuckDB table. The SQL `position` gives a row's line or number, and `unit` says which."""

    table: str
    columns: Sequence[str]
    position: str = "rowid + 1"
    unit: str = "row"


def connect() -> DuckDBPyConnection:
    """A database in memory that prints nothing."""
    con = duckdb.connect()
    con.execute("set enable_progress_bar = false")
    return con


def parquet(path: Path) -> str:
    """SQL that reads the file, with no columns made from folders named `a=b`."""
    return f"read_parquet({sql.file_literal(path)}, hive_partitioning = false)"


def refuse(problems: Sequence[str]) -> None:
    """Refuse the upload if there is any problem."""
    if problems:
        raise DataError("The upload is refused, and nothing was stored:" + "".join(f"\n  {p}" for p in problems))


def stored_names(given: Sequence[str], key: str) -> list[str]:
    """The columns to store. Refuses bad or repeated names and a missing key, before DuckDB can rename anything.

    What bateia adds to a published table is left out, so that an export can be uploaded as it is.
    """
    names = [name for name in given if name not in BOOKKEEPING]
    problems = [
        f"The column name {name!r} does not match {COLUMN_NAME.pattern}. Rename it."
        for name in names
        if not (isinstance(name, str) and COLUMN_NAME.fullmatch(name))
    ]
    texts = [str(name) for name in names]
    folded = Counter(text.lower() for text in texts)
    problems += [f"The column {name!r} is there {n} times, ignoring case." for name, n in folded.items() if n > 1]
    if key not in texts:
        hint = "".join(f" Did you mean {near!r}?" for near in get_close_matches(str(key), texts, n=1))
        problems.append(f"The key {key!r} is not a column.{hint} The columns are: {', '.join(texts)}.")
    refuse(problems)
    return names


def check_size(rows: int, max_rows: int) -> None:
    """Refuse a table that is empty or too long."""
    if rows > max_rows:
        refuse([f"It has {rows:,} rows and the maximum is {max_rows:,}. --max-rows (max_rows in Python) sets it."])
    if not rows:
        refuse(["It has no rows."])


def checked(con: DuckDBPyConnection, upload: Upload, key: str) -> str:
    """Check the types and the key, and return the query of the rows as they are stored."""
    found = sql.columns_of(con, sql.name(upload.table))
    problems, selected = [], []
    for name in upload.columns:
        column, kind = sql.name(name), family(found[name])
        if kind is None:
            problems.append(unsupported(name, found[name]))
            continue
        stored = _STORED_AS[kind] or found[name]
        selected.append(f"cast({column} as {stored}) as {column}")
        if stored != found[name] and kind in ("integer", "timestamp", "time"):
            altered = f"try_cast(try_cast({column} as {stored}) as {found[name]}) is distinct from {column}"
            limit = "is too large for 64 bits" if kind == "integer" else "is finer than a microsecond"
            problems += _rows_where(con, upload, altered, f"The column {name!r} {limit}")
    if family(found[key]):
        problems += _key_problems(con, upload, key, family(found[key]) == "float")
    refuse(problems)
    return f"select {', '.join(selected)} from {sql.name(upload.table)}"


def unsupported(name: str, found: str) -> str:
    """The problem with a column of a type that cannot be stored."""
    supported = ", ".join(_STORED_AS)
    return f"The column {name!r} has the unsupported type {found}. Supported, without time zones: {supported}."


def columns_of(con: DuckDBPyConnection, relation: str) -> tuple[StoredColumn, ...]:
    """The columns of stored rows."""
    return tuple(StoredColumn(name, family(found) or found) for name, found in sql.columns_of(con, relation).items())


def measure(con: DuckDBPyConnection, relation: str, key: str) -> tuple[int, str]:
    """The rows and digest of a table. The digest covers its key, column names, types and values, in any order.

    Pins hold this digest, so a change to it needs a new format version.
    """
    columns = sorted(columns_of(con, relation), key=lambda column: column.name)
    texts = (f"cast({sql.name(column.name)} as varchar)" for column in columns)
    cells = ", ".join(f"coalesce(strlen({text}) || ':' || {text}, '-')" for text in texts)
    [(rows, *sums)] = con.execute(
        "select count(*), sum(cast('0x' || hash[1:15] as bigint)), sum(cast('0x' || hash[16:30] as bigint))"
        f" from (select md5(concat({cells})) as hash from {relation})"
    ).fetchall()
    summary = json.dumps([key, [(column.name, column.type) for column in columns], rows, sums])
    return rows, hashlib.sha256(summary.encode()).hexdigest()[:32]


def _key_problems(con: DuckDBPyConnection, upload: Upload, key: str, is_float: bool) -> list[str]:
    column = sql.name(key)
    blank = f"isnan({column})" if is_float else f"trim(cast({column} as varchar)) = ''"
    null = f"({column} is null or {blank})"
    problems = _rows_where(con, upload, null, f"The key {key!r} is null or empty")
    repeats = con.execute(
        f"select cast({column} as varchar), count(*), min({upload.position}, {_SHOWN}), count(*) over ()"
        f" from {sql.name(upload.table)} where not {null} group by {column} having count(*) > 1"
        f" order by min({upload.position}) limit {_SHOWN}"
    ).fetchall()
    problems += [f"The key {value!r} is repeated in {_places(upload, n, first)}." for value, n, first, _ in repeats]
    if repeats and repeats[0][3] > _SHOWN:
        problems.append(f"{repeats[0][3]:,} keys are repeated in all.")
    return problems


def _rows_where(con: DuckDBPyConnection, upload: Upload, condition: str, problem: str) -> list[str]:
    [(count, first)] = con.execute(
        f"select count(*), min({upload.position}, {_SHOWN}) from {sql.name(upload.table)} where {condition}"
    ).fetchall()
    return [f"{problem} in {_places(upload, count, first)}."] if count else []


def _places(upload: Upload, count: int, first: Sequence[int]) -> str:
    more = f" and {count - len(first):,} more" if count > len(first) else ""
    return f"{upload.unit}{'s' if count > 1 else ''} {', '.join(map(str, first))}{more}"
