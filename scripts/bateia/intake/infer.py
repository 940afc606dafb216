"""Proposes a contract for a file that has none."""

from pathlib import Path

from duckdb import DuckDBPyConnection, Error

from bateia.errors import DataError
from bateia.intake.contract import Column, Contract
from bateia.sql import file_literal

_TYPES = {"BIGINT": "integer", "DOUBLE": "double", "BOOLEAN": "boolean", "DATE": "date", "TIMESTAMP": "timestamp"}


def infer_contract(con: DuckDBPyConnection, path: Path, *, date_order: str | None = None) -> Contract:
    """The file's columns, each with the narrowest type that all of its values fit."""
    try:
        found = con.execute(f"describe from read_csv({file_literal(path)}, header=true, sample_size=-1)").fetchall()
    except Error as error:
        raise DataError(f"{path.name} cannot be read: {error}") from error
    return Contract(path.stem, tuple(Column(row[0], _TYPES.get(row[1], "text")) for row in found))
