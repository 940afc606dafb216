"""Loads a dbt seed under its contract."""

import dataclasses
import json
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from bateia import intake, sql
from bateia.errors import BateiaError


def load_seed(
    con: DuckDBPyConnection,
    table: str,
    folder: str,
    name: str,
    file: str | None,
    columns: list[dict[str, Any]],
    forbid_extra_columns: bool,
    date_order: str | None,
    decimal_mark: str | None,
) -> dict[str, Any]:
    """Replace `table` with the file's rows. Returns the report, which the table's comment also keeps."""
    contract = intake.Contract(name, tuple(_column(name, given) for given in columns), forbid_extra_columns)
    place = Path(folder).expanduser()
    read, path = (intake.load_file, place / file) if file else (intake.load, place)
    report = read(con, path, contract, table, date_order=date_order, decimal_mark=decimal_mark)
    answer = report.as_dict() | {
        "file": Path(report.path).name if report.path else None,
        "digest": _digest(con, table, contract),
    }
    con.execute(f"comment on table {table} is {sql.literal(json.dumps(answer))}")
    return answer


def _column(seed: str, given: dict[str, Any]) -> intake.Column:
    allowed = {field.name for field in dataclasses.fields(intake.Column)}
    if unknown := sorted(given.keys() - allowed):
        raise BateiaError(
            f"{seed}.{given['name']} has the unknown contract setting {unknown[0]}. "
            f"Allowed: {', '.join(sorted(allowed - {'name', 'type'}))}."
        )
    return intake.Column(**given)


def _digest(con: DuckDBPyConnection, table: str, contract: intake.Contract) -> str:
    """The same for the same values in any order or form. DuckDB's own hash is cheap, but may change with DuckDB."""
    values = ", ".join(sql.name(column.name) for column in contract.columns)
    query = f"select md5(concat(count(*), ' ', sum(hash(hash({values}, _bad_values))))) from {table}"
    return str(con.execute(query).fetchall()[0][0])
