"""Connects to the server that a dbt target names."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

import psycopg2

from bateia.core.errors import BateiaError

# The target's settings that libpq takes, by libpq's names.
_SAME = ("host", "port", "user", "password", "dbname", "connect_timeout", "options")
_TLS = ("sslmode", "sslcert", "sslkey", "sslrootcert")
_LIBPQ = {name: name for name in _SAME + _TLS} | {"database": "dbname", "pass": "password"}
# Values travel as text, so its form must not depend on the server's or the role's defaults.
_TEXT_FORMS = """
    set datestyle = 'ISO, YMD'; set timezone = 'UTC'; set extra_float_digits = 3; set bytea_output = 'hex';
    set intervalstyle = 'postgres'"""


def place(target: Mapping[str, str]) -> str:
    """The database in words, for a message."""
    database = target.get("dbname") or target.get("database")
    return f"the database {database} at {target.get('host') or 'the local socket'}:{target.get('port')}"


def open_connection(target: Mapping[str, str], name: str = "bateia") -> Any:
    """A connection that commits each statement, and that the server lists under this name."""
    options: dict[str, Any] = {_LIBPQ[key]: value for key, value in target.items() if key in _LIBPQ and value}
    try:
        connection = psycopg2.connect(
            **{"connect_timeout": 10} | options, application_name=name, client_encoding="utf8"
        )
        connection.autocommit = True
        role = f"; set role {target['role']}" if target.get("role") else ""
        connection.cursor().execute(_TEXT_FORMS + role)
    except psycopg2.Error as error:
        raise BateiaError(
            f"Cannot connect to {place(target)}: {reason(error)} Check the dbt profile, or PGHOST, PGPORT, PGUSER,"
            " PGDATABASE and PGPASSWORD."
        ) from None
    return connection


@contextlib.contextmanager
def cursor(target: Mapping[str, str], name: str = "bateia") -> Iterator[Any]:
    """A cursor on a connection of its own. What the server refuses is a BateiaError."""
    with contextlib.closing(open_connection(target, name)) as connection:
        try:
            yield connection.cursor()
        except psycopg2.Error as error:
            raise BateiaError(f"PostgreSQL says: {reason(error)}") from None


def reason(error: Exception) -> str:
    return " ".join(str(error).split()).rstrip(".") + "."
