"""Loads a dbt seed under its contract."""

import dataclasses
import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from duckdb import DuckDBPyConnection

from bateia import intake
from bateia.core import sql, storage
from bateia.core.errors import BateiaError
from bateia.intake import finding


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
    comment: bool = True,
) -> dict[str, Any]:
    """Replace `table` with the file's rows. Returns the report, which with `comment` the table's comment keeps too."""
    contract = contract_of(name, columns, forbid_extra_columns)

    def read(place: Path) -> intake.Report:
        load, path = (intake.load_file, place / file) if file else (intake.load, place)
        return load(con, path, contract, table, date_order=date_order, decimal_mark=decimal_mark)

    if storage.is_remote(folder):
        with TemporaryDirectory(prefix="bateia-") as scratch:
            copy = storage.fetch(folder, Path(scratch), lambda found: is_file_of(found, name, file))
            report = _readdressed(read(copy), copy, folder.rstrip("/"))
    else:
        report = read(Path(folder).expanduser())
    answer = report.as_dict() | {
        "file": Path(report.path).name if report.path else None,
        "digest": _digest(con, table, contract),
    }
    if comment:
        con.execute(f"comment on table {table} is {sql.literal(json.dumps(answer))}")
    return answer


def contract_of(name: str, columns: list[dict[str, Any]], forbid_extra_columns: bool) -> intake.Contract:
    return intake.Contract(name, tuple(_column(name, given) for given in columns), forbid_extra_columns)


def is_file_of(found: str, name: str, file: str | None) -> bool:
    """Whether a file's name is one that this seed reads."""
    return found == file if file else finding.is_candidate(found, name)


def _readdressed(report: intake.Report, copy: Path, address: str) -> intake.Report:
    """The report on a downloaded copy, naming the original."""
    faults = [dataclasses.replace(fault, message=fault.message.replace(str(copy), address)) for fault in report.faults]
    return dataclasses.replace(report, path=report.path and report.path.replace(str(copy), address), faults=faults)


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
