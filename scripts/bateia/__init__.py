"""A dbt project and package that never publishes bad data and never loses a row or a cent."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bateia.building import build as build
    from bateia.errors import BateiaError as BateiaError
    from bateia.errors import DataError as DataError
    from bateia.history.runs import RunSummary as RunSummary
    from bateia.history.runs import get_run as get_run
    from bateia.history.runs import list_runs as list_runs
    from bateia.lookups.frames import TableUpload as TableUpload
    from bateia.lookups.frames import create_table_from_dataframe as create_table_from_dataframe
    from bateia.records import Check as Check
    from bateia.records import Dataset as Dataset
    from bateia.records import Run as Run
    from bateia.records import SetAside as SetAside

# Each public name and its module, which is imported on first use so that commands start quickly.
_PUBLIC = {
    "build": "bateia.building",
    "get_run": "bateia.history.runs",
    "list_runs": "bateia.history.runs",
    "RunSummary": "bateia.history.runs",
    "Check": "bateia.records",
    "Dataset": "bateia.records",
    "Run": "bateia.records",
    "SetAside": "bateia.records",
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
