"""Proposes a contract for a file that has none, by trying types with the rules that will load it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from duckdb import DuckDBPyConnection

from bateia.core.errors import DataError
from bateia.intake.contract import BOOKKEEPING, Column, Contract
from bateia.intake.converting import Target, convert
from bateia.intake.delimited import TextFile
from bateia.intake.finding import stem
from bateia.intake.header import key
from bateia.intake.loading import Source, no_rows, scratch_folder
from bateia.intake.numbers import CURRENCY
from bateia.intake.parquet import ParquetFile
from bateia.intake.report import Fault, Unreadable, shown
from bateia.intake.values import Settings, is_null_word, matches

_SAMPLE_ROWS = 1000
_AMOUNT = rf"[-\x{{2212}}]?(?:(?:{CURRENCY})\pZ*-?)?[0-9.,][0-9.,\pZ']*(?:[eE][+-][0-9]+|\pZ*(?:{CURRENCY}))?"
# Values that a number would not give back: codes with a leading zero, long ids, phone numbers, too many digits.
_CODE = r"-?0[0-9].*|-?[0-9]{16,}|[0-9]+(?: [0-9]+)+|[^1-9]*[1-9][.,]?(?:[0-9][.,]?){16,}[1-9].*"
# Each family: what all of a column's values look like, and its types from the narrowest.
_FAMILIES = {
    "(?i)true|false": ["boolean"],
    r"[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{4}|[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}": ["date"],
    r"[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}(?:[T,\pZ].*)?": ["timestamp"],
    r"[0-9]{1,2}:[0-9]{2}.*": ["time"],
    _AMOUNT: ["integer", "decimal(18,2)", "decimal(18,6)", "double"],
}
_PARQUET_TYPES = {
    r"U?(TINYINT|SMALLINT|INTEGER)|BIGINT": "integer",
    r"UBIGINT": "decimal(20,0)",
    r"FLOAT|DOUBLE": "double",
    r"TIMESTAMP(_NS|_MS|_S)?": "timestamp",
    r"TIME(_NS)?": "time",
    r'VARCHAR|UUID|JSON|"?NULL"?|ENUM\(.*\)|TIME(STAMP)? WITH TIME ZONE': "text",
}


def infer_contract(
    con: DuckDBPyConnection,
    path: Path,
    *,
    date_order: str | None = None,
    decimal_mark: str | None = None,
    only: Collection[str] | None = None,
    nested_as_text: bool = False,
) -> Contract:
    """The file's columns, each with the narrowest type that holds all of its values without loss.

    With `only`, the other columns of a text file stay text. `nested_as_text` accepts Parquet's lists and structs.
    Raises DataError for a file that cannot be read, or whose dates or numbers could be read two ways.
    """
    path = Path(path)
    settings = Settings(date_order, decimal_mark)
    try:
        with scratch_folder() as scratch:
            file = Source(path).open(con, None, scratch)
            names = _names(file)
            if isinstance(file, ParquetFile):
                types = _stored_types(file, nested_as_text)
            else:
                with _temporary(Target(con, "", [], path.name, settings)) as target:
                    types = _text_types(target, file, only)
    except Unreadable as error:
        raise DataError(error.fault(path.name).message) from error
    if not types:
        raise DataError(Unreadable("has no column but its row numbers.").fault(path.name).message)
    return Contract(stem(path), tuple(Column(names[place], type_) for place, type_ in types.items()))


def _names(file: TextFile | ParquetFile) -> list[str]:
    """The header's names. Those that the loaded table uses itself lose their underscore."""
    names = [name[1:] if name.lower() in BOOKKEEPING else name for name in file.names]
    counts = Counter(name.lower() for name in names)
    if twice := next((name for name in names if counts[name.lower()] > 1), None):
        where = f" on line {file.header_line}" if file.header_line else ""
        raise Unreadable(f"has the column {shown(twice)} twice{where}. Keep one, and remove or rename the other.")
    return names


def _stored_types(file: ParquetFile, nested_as_text: bool) -> dict[int, str]:
    types = {}
    for place, (name, stored) in enumerate(zip(file.names, file.types, strict=True)):
        if name == "__index_level_0__" and stored in ("INTEGER", "BIGINT"):
            continue
        type_ = next((type_ for pattern, type_ in _PARQUET_TYPES.items() if re.fullmatch(pattern, stored)), None)
        if nested_as_text and re.fullmatch(r"(?s).*\]|(STRUCT|MAP)\(.*|INTERVAL", stored):
            type_ = "text"
        if not type_ and not re.fullmatch(r"BOOLEAN|DATE|DECIMAL\(\d+,\d+\)", stored):
            raise Unreadable(
                f"has the column {shown(name)} of the unsupported type {shown(stored)}. "
                "Remove it, or export it as text, numbers, booleans, dates or times."
            )
        types[place] = type_ or stored.lower()
    return types


@contextmanager
def _temporary(target: Target) -> Iterator[Target]:
    table = f"_bateia_{uuid4().hex}"
    try:
        yield replace(target, table=table, temporary=True)
    finally:
        target.con.execute(f"drop table if exists {table}")


def _text_types(target: Target, file: TextFile, only: Collection[str] | None) -> dict[int, str]:
    places = range(len(file.names))
    texts = replace(target, columns=[Column(f"c{place}", "text") for place in places])
    outcome = file.read(texts, {f"c{place}": place for place in places})
    _refuse(outcome.faults)
    if not outcome.rows:
        raise no_rows()
    rows = f"(select *, _source_line as line from {texts.table})"
    sample = f"(from {rows} limit {_SAMPLE_ROWS})"
    typed = [place for place in places if only is None or key(file.names[place]) in map(key, only)]
    families = _families(target, sample, {place: list(_FAMILIES) for place in typed})
    families = _families(target, rows, families)
    choices = {
        place: list(_FAMILIES[found[0]]) for place, found in families.items() if _has_values(target, rows, place)
    }
    with _temporary(target) as trial:
        if outcome.rows > _SAMPLE_ROWS:
            _narrow(trial, file, sample, choices, whole=False)
        _narrow(trial, file, rows, choices, whole=True)
    return {
        place: choices[place][0] if place in choices else "text"
        for place in places
        if not _is_filler(target, rows, file, place)
    }


def _present(place: int) -> str:
    return f"c{place} is not null and not {is_null_word(f'c{place}')}"


def _families(target: Target, rows: str, candidates: dict[int, list[str]]) -> dict[int, list[str]]:
    """For each column, the patterns among its candidates that none of its values contradicts."""
    pairs = [(place, pattern) for place, patterns in candidates.items() for pattern in patterns]
    tests = [
        f"bool_and(case when {_present(place)} then {matches(f'c{place}', pattern)}"
        + (f" and not {matches(f'c{place}', _CODE)} end)" if pattern == _AMOUNT else " end)")
        for place, pattern in pairs
    ]
    results = target.con.execute(f"select {', '.join(tests)} from {rows}").fetchall()[0] if tests else ()
    found: dict[int, list[str]] = {}
    for (place, pattern), result in zip(pairs, results, strict=True):
        if result is not False:
            found.setdefault(place, []).append(pattern)
    return found


def _has_values(target: Target, rows: str, place: int) -> bool:
    """Whether the column has any value to take a type from."""
    return bool(target.con.execute(f"select 1 from {rows} where {_present(place)} limit 1").fetchall())


def _narrow(trial: Target, file: TextFile, rows: str, choices: dict[int, list[str]], *, whole: bool) -> None:
    """Drop each column's first choice of type until all values fit it. A column with no choice left is text."""
    while choices:
        places = {name: place for place, name in enumerate(_names(file)) if place in choices}
        columns = [Column(name, choices[place][0]) for name, place in places.items()]
        faults = convert(replace(trial, columns=columns), rows, file.cells(places)).faults
        bad = {places[fault.column] for fault in faults if fault.column and fault.kind == "value"}
        doubts = {places[f.column]: f for f in faults if f.column and f.kind == "column" and whole}
        failed = bad or {place for place in doubts if len(choices[place]) > 1}
        if not failed:
            _refuse(list(doubts.values()))
            return
        for place in failed:
            choices[place].pop(0)
            if not choices[place]:
                del choices[place]


def _is_filler(target: Target, rows: str, file: TextFile, place: int) -> bool:
    """Whether a column without a name is empty, or only counts the rows."""
    if file.layout.header.fields[place].strip() and file.names[place] != "Unnamed: 0":
        return False
    number = f"try_cast(c{place} as bigint)"
    offset = f"case when {number}::varchar = c{place} then row_number() over () - {number}::hugeint end"
    return bool(
        target.con.execute(
            f"select count(c{place}) = 0 or ({place == 0} and count(step) = count(*) and min(step) = max(step) "
            f"and min(step) in (0, 1)) from (select c{place}, {offset} as step from {rows})"
        ).fetchall()[0][0]
    )


def _refuse(faults: list[Fault]) -> None:
    if faults:
        raise DataError("\n".join(fault.message for fault in faults))
