"""A dbt project and package that never publishes bad data and never loses a row or a cent."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bateia.core.errors import BateiaError as BateiaError
    from bateia.core.errors import DataError as DataError
    from bateia.dbt.building import build as build
    from bateia.dbt.past_runs import get_run as get_run
    from bateia.dbt.past_runs import list_runs as list_runs
    from bateia.lookups.frames import TableUpload as TableUpload
    from bateia.lookups.frames import create_table_from_dataframe as create_table_from_dataframe
    from bateia.sink.choosing import RunSummary as RunSummary
    from bateia.sink.records import Check as Check
    from bateia.sink.records import Dataset as Dataset
    from bateia.sink.records import Part as Part
    from bateia.sink.records import Run as Run
    from bateia.sink.records import SetAside as SetAside

# Each public name and its module, which is imported on first use so that commands start quickly.
_PUBLIC = {
    "build": "bateia.dbt.building",
    "get_run": "bateia.dbt.past_runs",
    "list_runs": "bateia.dbt.past_runs",
    "RunSummary": "bateia.sink.choosing",
    "Check": "bateia.sink.records",
    "Dataset": "bateia.sink.records",
    "Part": "bateia.sink.records",
    "Run": "bateia.sink.records",
    "SetAside": "bateia.sink.records",
    "BateiaError": "bateia.core.errors",
    "DataError": "bateia.core.errors",
    "TableUpload": "bateia.lookups.frames",
    "create_table_from_dataframe": "bateia.lookups.frames",
}


def __getattr__(name: str) -> object:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'bateia' has no attribute {name!r}")
    return getattr(importlib.import_module(_PUBLIC[name]), name)


def __dir__() -> list[str]:
    return sorted(_PUBLIC)
