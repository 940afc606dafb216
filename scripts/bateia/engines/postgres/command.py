"""PostgreSQL while one dbt command runs on it."""

import contextlib
import os
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from bateia import plugin
from bateia.core import sql
from bateia.core.errors import BateiaError
from bateia.engines.postgres import remote, server
from bateia.engines.protocol import Session
from bateia.intake import seeds

_TYPES = {"VARCHAR": "text", "DOUBLE": "double precision", "FLOAT": "real", "TINYINT": "smallint"}
_LONGEST_NAME = 63


class PostgresCommand(Session):
    def __init__(self, target: Mapping[str, str]) -> None:
        self.target = target
        # The lease takes a session of this name for a sign that the build lives.
        self.as_dbt = target.get("application_name", "dbt")
        server.open_connection(target).close()
        _end_queries_with_process(target)
        plugin.offer("postgres", self, Path(tempfile.gettempdir()))

    def load(self, con: DuckDBPyConnection, table: str, **seed: Any) -> dict[str, Any]:
        """The intake parses the file once, and the server gets its typed rows with COPY."""
        with server.cursor(self.target, self.as_dbt) as cursor, tempfile.TemporaryDirectory(prefix="bateia-") as folder:
            rows = Path(folder, "rows.csv")
            with _showing_life(cursor):
                report = seeds.load_seed(con, "parsed", **seed)
                con.execute(f"copy parsed to {sql.literal(str(rows))} (header false)")
            described = con.execute("describe parsed").fetchall()
            if long := [name for name, *_ in described if len(name.encode()) > _LONGEST_NAME]:
                raise BateiaError(f"PostgreSQL would cut the column name {long[0]} to {_LONGEST_NAME} bytes.")
            columns = ", ".join(f"{sql.name(name)} {_TYPES.get(type_, type_)}" for name, type_, *_ in described)
            cursor.execute(f"begin; drop table if exists {table} cascade; create table {table} ({columns})")
            with rows.open("rb") as content:
                cursor.copy_expert(f"copy {table} from stdin (format csv, freeze)", content, size=2**20)
            cursor.execute(f"analyze {table}; commit")
        return report

    def mirror(self) -> DuckDBPyConnection:
        return remote.connect(self.target)

    def write(self, statement: str, values: Sequence[object]) -> None:
        with server.cursor(self.target) as cursor:
            cursor.execute(statement.replace("?", "%s"), values)


def _end_queries_with_process(target: Mapping[str, str]) -> None:
    """By default the server finishes the query of a build that was killed, which makes the next build wait."""
    options = f"-c client_connection_check_interval=500 {os.environ.get('PGOPTIONS', '')}"
    # An old server, one on Windows and some poolers refuse this.
    with contextlib.suppress(BateiaError):
        server.open_connection({**target, "options": options}).close()
        os.environ["PGOPTIONS"] = options


@contextlib.contextmanager
def _showing_life(cursor: Any) -> Iterator[None]:
    """Keeps the session busy while this machine works, so that no waiting build takes this one for dead."""
    done = threading.Event()

    def beat() -> None:
        with contextlib.suppress(Exception):
            while not done.wait(1):
                cursor.execute("select 1")

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
