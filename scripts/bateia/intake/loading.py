"""Loads one file into one table."""

import hashlib
from pathlib import Path

from duckdb import DuckDBPyConnection, Error

from bateia.intake.contract import BOOKKEEPING, Contract
from bateia.intake.report import Fault, Report, Unreadable
from bateia.sql import file_literal, literal, name


def load(
    con: DuckDBPyConnection, folder: Path, contract: Contract, table: str, *, date_order: str | None = None
) -> Report:
    """Find the contract's file in a folder, and load it."""
    return load_file(con, folder / f"{contract.name}.csv", contract, table, date_order=date_order)


def load_file(
    con: DuckDBPyConnection, path: Path, contract: Contract, table: str, *, date_order: str | None = None
) -> Report:
    """Replace `table` with the file's rows. Faults in the file go in the report."""
    types = {column.name: column.sql_type for column in contract.columns} | BOOKKEEPING
    con.execute(f"create or replace table {table} ({', '.join(f'{name(n)} {t}' for n, t in types.items())})")
    source = f"read_csv({file_literal(path)}, all_varchar=true, header=true, quote='\"', escape='\"')"
    typed = [f"try_cast(nullif(trim({name(c.name)}), '') as {c.sql_type})" for c in contract.columns]
    bad = [
        f"case when {value} is null and trim({name(c.name)}) <> '' "
        f"then to_json({literal(c.name)}) || ':' || to_json({name(c.name)}) end"
        for c, value in zip(contract.columns, typed, strict=True)
    ]
    try:
        con.execute(
            f"insert into {table} select {', '.join(typed)}, {literal(path.name)}, 1 + row_number() over (), "
            f"nullif('{{' || concat_ws(',', {', '.join(bad)}) || '}}', '{{}}') from {source}"
        )
    except Error as error:
        return Report(faults=[Unreadable(f"cannot be read: {error}").fault(path.name)])
    rows, bad_rows = con.execute(f"select count(*), count(_bad_values) from {table}").fetchall()[0]
    found = con.execute(
        f"select key, count(*), min(_source_line, 5) from (select unnest(json_keys(_bad_values)) as key, "
        f"_source_line from {table} where _bad_values is not null) group by key order by key"
    ).fetchall()
    faults = [Fault(c, "value", n, tuple(at), f"{path.name}, column {c}: bad values on {at}") for c, n, at in found]
    with path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    return Report(str(path), path.stat().st_size, checksum, rows, bad_rows, {"format": "csv", "adapted": []}, faults)
