"""The databases that bateia runs on. Nothing outside this package names one."""

import pkgutil
from pathlib import Path

from bateia.core.errors import BateiaError
from bateia.engines.protocol import Engine

# By the name of dbt's adapter. A class is imported on first use, so that commands start quickly.
_CLASSES = {
    "duckdb": "bateia.engines.embedded:DuckDB",
    "spark": "bateia.engines.spark:Spark",
    "postgres": "bateia.engines.postgres:Postgres",
}
NAMES = tuple(_CLASSES)
DEFAULT = NAMES[0]
# What `bateia prove` compares unless it is told otherwise.
DEFAULT_PAIR = NAMES[:2]


def named(name: str) -> type[Engine]:
    if name not in _CLASSES:
        raise BateiaError(f"The engine must be {', '.join(NAMES[:-1])} or {NAMES[-1]}, not {name!r}.")
    engine: type[Engine] = pkgutil.resolve_name(_CLASSES[name])
    return engine


def owner_of(file: Path) -> str | None:
    """The engine whose mirror has this name, if it is one."""
    return next((name for name in NAMES if name != DEFAULT and named(name).is_mirror(file)), None)


def common_type(engine: str, type_: str) -> str:
    """A type that a run on this engine recorded, by a name that is the same for every engine."""
    return named(engine).common_type(type_) if engine in NAMES else type_
