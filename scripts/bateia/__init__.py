"""A dbt project and package that never publishes bad data and never loses a row or a cent."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bateia.errors import BateiaError as BateiaError
    from bateia.errors import DataError as DataError
    from bateia.lookups.frames import TableUpload as TableUpload
    from bateia.lookups.frames import create_table_from_dataframe as create_table_from_dataframe

# Each public name and its module, which is imported on first use so that commands start quickly.
_PUBLIC = {
    "BateiaError": "bateia.errors",
    "DataError": "bateia.errors",
    "TableUpload": "bateia.lookups.frames",
    "create_table_from_dataframe": "bateia.lookups.frames",
}


def __getattr__(name: str) -> object:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'bateia' has no attribute {name!r}")
    return getattr(importlib.import_module(_PUBLIC[name]), name)


def __dir__() -> list[str]:
    return sorted(_PUBLIC)
