"""The only ways that outside text enters DuckDB SQL from Python, besides bound parameters."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def literal(text: str) -> str:
    """A string literal."""
    return "'" + text.replace("'", "''") + "'"


def name(*parts: str) -> str:
    """A quoted name: `name("published", "ledger")`."""
    return ".".join('"' + part.replace('"', '""') + '"' for part in parts)


def texts(columns: Iterable[str]) -> str:
    """A list of these columns' values as text."""
    return f"cast([{', '.join(f'cast({name(column)} as varchar)' for column in columns)}] as varchar[])"


def columns_of(con: "DuckDBPyConnection", relation: str) -> dict[str, str]:
    """A relation's columns and their types, in order."""
    return {row[0]: row[1] for row in con.execute(f"describe select * from {relation}").fetchall()}


def file_literal(path: Path) -> str:
    """A literal that reads exactly this file: DuckDB's readers take paths as globs."""
    return literal(re.sub(r"[\[*?]", r"[\g<0>]", str(path.absolute())))
