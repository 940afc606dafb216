"""Opens the warehouse for reading."""

from pathlib import Path

import duckdb

from bateia import sql
from bateia.errors import BateiaError

FORMAT = 1


def connect(path: Path) -> duckdb.DuckDBPyConnection:
    """A read-only connection to a warehouse that bateia has built."""
    if not path.is_file():
        raise BateiaError(f"There is no warehouse at {path}. Run `bateia build`, or give --warehouse.")
    con = duckdb.connect()
    try:
        con.execute(f"attach {sql.literal(str(path))} as warehouse (type duckdb, read_only); use warehouse")
        version = con.execute("select max(version) from quality.format").fetchall()[0][0]
    except duckdb.CatalogException as error:
        raise BateiaError(f"{path} holds no run records. Run `bateia build` first.") from error
    except duckdb.Error as error:
        raise BateiaError(f"Cannot open {path}: {error}") from error
    if version > FORMAT:
        raise BateiaError(f"{path} has format {version}, and this bateia knows formats up to {FORMAT}. Upgrade bateia.")
    return con
