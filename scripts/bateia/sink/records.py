"""A run's record, read from the sink."""

import json
from dataclasses import dataclass, fields
from datetime import datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any, TypeVar

from duckdb import DuckDBPyConnection

from bateia.core import sql

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

FORMAT = 1
_JSON_COLUMNS = {
    *("settings", "versions", "form", "parents", "feeds", "row_data"),
    *("key_columns", "amount_columns", "amount_by", "month_columns"),
}
_Record = TypeVar("_Record", bound="DataclassInstance")


@dataclass(frozen=True)
class Check:
    """A row of `quality.checks`."""

    run_id: str
    table_name: str
    rule: str
    kind: str
    column_name: str | None
    severity: str
    status: str
    failed_rows: int | None
    total_rows: int | None
    detail: str | None
    critical: bool
    description: str | None


@dataclass(frozen=True)
class Dataset:
    """A row of `quality.datasets`."""

    name: str
    role: str
    rows: int
    digest: str
    path: str | None
    size: int | None
    checksum: str | None
    form: dict[str, Any] | None
    version: str | None
    key_columns: list[str] | None
    amount_columns: list[str] | None
    amount_by: list[str] | None
    month_columns: list[str] | None
    rejects_of: str | None


@dataclass(frozen=True)
class Node:
    """A row of `quality.nodes`: a model, seed or test that dbt ran or skipped."""

    name: str
    kind: str
    status: str
    seconds: float
    path: str
    schema_name: str | None
    parents: list[str] | None
    rules_of: str | None
    key_columns: list[str] | None
    feeds: dict[str, list[str]] | None
    description: str | None
    source_hash: str
    compiled_hash: str | None


@dataclass(frozen=True)
class Failure:
    """A row of `quality.failures`: one of the first rows that broke a check."""

    table_name: str
    rule: str
    column_name: str | None
    found: str | None
    row_key: str | None
    source_file: str | None
    source_line: int | None
    row_data: dict[str, str | None] | None


@dataclass(frozen=True)
class SetAside:
    """The rows that a run set aside from one table for one set of rules, and their money."""

    table_name: str
    failed_rules: str
    rows: int
    amount: Decimal | None


@dataclass(frozen=True)
class Run:
    """A row of `quality.runs`, with what the run checked, read, wrote and set aside. Times are UTC."""

    format: int
    run_id: str
    started_at: datetime
    finished_at: datetime | None
    status: str
    error: str | None
    note: str | None
    command: str
    project: str
    engine: str
    settings: dict[str, Any]
    code_hash: str | None
    rules_hash: str | None
    git_commit: str | None
    versions: dict[str, str]
    checks: list[Check]
    datasets: list[Dataset]
    set_aside: list[SetAside]


def read_run(con: DuckDBPyConnection, run_id: str) -> Run | None:
    """The record of the run with exactly this id."""
    this_run = f"where run_id = {sql.literal(run_id)}"
    runs = rows(con, f"select * from quality.runs {this_run}")
    if not runs:
        return None
    checks = rows(con, f"select * from quality.checks {this_run} order by table_name, rule, column_name")
    datasets = rows(con, f"select * from quality.datasets {this_run} order by role, name")
    set_aside = rows(
        con,
        f"""select table_name, failed_rules, count(*) as rows, sum(amount) as amount
        from quality.rejects {this_run} group by all order by table_name, rows desc, failed_rules""",
    )
    parts = {
        "format": FORMAT,
        "checks": [from_row(Check, row) for row in checks],
        "datasets": [from_row(Dataset, row) for row in datasets],
        "set_aside": [SetAside(**row) for row in set_aside],
    }
    return from_row(Run, runs[0] | parts)


def read_nodes(con: DuckDBPyConnection, run_id: str) -> list[Node]:
    """The nodes of a run, by name."""
    query = f"select * from quality.nodes where run_id = {sql.literal(run_id)} order by name"
    return [from_row(Node, row) for row in rows(con, query)]


def live_run_id(con: DuckDBPyConnection) -> str | None:
    """The run whose release `published` shows."""
    query = "select max_by(run_id, sequence) from quality.releases where event in ('published', 'rolled_back')"
    run_id: str | None = con.execute(query).fetchall()[0][0]
    return run_id


def rows(con: DuckDBPyConnection, query: str) -> list[dict[str, Any]]:
    """A query's rows, by column name."""
    result = con.execute(query)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def from_row(record: type[_Record], row: dict[str, Any]) -> _Record:
    """A record from a row of the sink, with its JSON columns read."""
    values = {field.name: row[field.name] for field in fields(record)}
    return record(**values | {name: json.loads(values[name]) for name in _JSON_COLUMNS & values.keys() if values[name]})
