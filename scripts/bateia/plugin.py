"""The dbt-duckdb plugin, through which macros call Python under plain `dbt build`."""

import pkgutil
from collections.abc import Callable
from typing import Any

from dbt.adapters.duckdb.plugins import BasePlugin
from duckdb import DuckDBPyConnection

from bateia.errors import BateiaError

# What `bateia._python(name, arguments)` may call. Each takes a cursor and the arguments, and answers in plain values.
FUNCTIONS = {
    "environment": "bateia.environment:describe",
    "export": "bateia.exporting:export_for_dbt",
    "load_seed": "bateia.seeds:load_seed",
    "resolve_lookups": "bateia.lookups.resolving:resolve_lookups",
}


class Plugin(BasePlugin):
    """`store` is the one hook that Jinja can reach with values of its own, so calls travel through it."""

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        self._connection = conn

    def store(self, target_config: Any) -> None:
        with self._connection.cursor() as cursor:
            answer(target_config.config, cursor)


def answer(call: dict[str, Any], cursor: DuckDBPyConnection, function: Callable[..., Any] | None = None) -> None:
    """Add to a macro's call its `answer` or its `error`. `function` stands in for the one that it names."""
    function = function or pkgutil.resolve_name(FUNCTIONS[call["function"]])
    try:
        call["answer"] = function(cursor, **call["arguments"])
    except (BateiaError, OSError) as error:
        call["error"] = str(error)
