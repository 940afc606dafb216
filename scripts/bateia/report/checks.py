"""A run's checks by table, worst first, each with its first failing rows."""

import json
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from duckdb import DuckDBPyConnection
from markupsafe import escape

from bateia.core import sql
from bateia.report.words import clip
from bateia.sink import records
from bateia.sink.records import Check, Run

STATUSES = ("fail", "quarantine", "warn", "pass", "skipped")
PROBLEMS = STATUSES[:3]

# The failing rows of all checks share this many bytes of the page.
_BUDGET = 1_200_000
_LONGEST_VALUE = 200


@dataclass(frozen=True)
class FailingRow:
    """`cells` are the row's columns; for a reconciliation, the key and what was found for it."""

    file: str | None
    line: int | None
    cells: dict[str, str | None]


@dataclass(frozen=True)
class CheckView:
    """`amount` is the money of the rows that the check set aside."""

    anchor: str
    check: Check
    rows: list[FailingRow]
    amount: Decimal | None

    @property
    def is_problem(self) -> bool:
        return self.check.status in PROBLEMS

    @property
    def own_columns(self) -> list[str]:
        return (self.check.column_name or "").split(", ")

    @property
    def columns(self) -> list[str]:
        """The rows' columns, the rule's own first."""
        return sorted(self.rows[0].cells, key=lambda name: name not in self.own_columns)

    @property
    def detail(self) -> str:
        """The check's detail, less the examples that the rows show anyway."""
        return (self.check.detail or "").split(" First: ")[0] if self.rows else self.check.detail or ""

    @property
    def summary(self) -> str:
        """One sentence for the first screen. A row rule's detail only repeats its counts and description."""
        detail = self.detail
        if self.check.description and self.check.description.strip().rstrip(".") in detail:
            return self.check.description
        return detail or self.check.description or ""


def read_checks(con: DuckDBPyConnection, run: Run) -> list[CheckView]:
    """All of the run's checks: the worst status first, then the most rows."""
    failures = defaultdict(list)
    for row in records.rows(
        con,
        f"""select * from quality.failures where run_id = {sql.literal(run.run_id)}
        order by source_file, source_line, row_key, row_data""",
    ):
        failures[row["table_name"], row["rule"], row["column_name"]].append(row)

    def badness(check: Check) -> tuple[int, int]:
        return STATUSES.index(check.status), -(check.failed_rows or 0) if check.status in PROBLEMS else 0

    room = _BUDGET // max(len(failures), 1)
    views = []
    for index, check in enumerate(sorted(run.checks, key=badness), 1):
        rows = _fitting(failures[check.table_name, check.rule, check.column_name], room)
        views.append(CheckView(f"check-{index}", check, rows, _amount(run, check)))
    return views


def _amount(run: Run, check: Check) -> Decimal | None:
    amounts = [
        part.amount
        for part in run.set_aside
        if part.table_name == check.table_name
        and check.rule in part.failed_rules.split(",")
        and part.amount is not None
    ]
    return sum(amounts, Decimal(0)) if amounts and check.status == "quarantine" else None


def by_table(checks: list[CheckView]) -> dict[str, list[CheckView]]:
    tables = defaultdict(list)
    for view in checks:
        tables[view.check.table_name].append(view)
    return dict(tables)


def _fitting(failures: list[dict[str, Any]], room: int) -> list[FailingRow]:
    """As many rows as fit. Where not even one does, the first row's place and key."""
    rows: list[FailingRow] = []
    for failure in failures:
        row = _failing_row(failure)
        room -= sum(len(escape(f"<td>{name}{value}</td>").encode()) for name, value in row.cells.items())
        if room < 0:
            return rows or [_failing_row(failure | {"row_data": None})]
        rows.append(row)
    return rows


def _failing_row(failure: dict[str, Any]) -> FailingRow:
    if failure["row_data"]:
        cells = json.loads(failure["row_data"])
    else:
        cells = {name: failure[column] for name, column in (("key", "row_key"), ("found", "found")) if failure[column]}
    clipped = {name: None if value is None else clip(value, _LONGEST_VALUE) for name, value in cells.items()}
    return FailingRow(failure["source_file"], failure["source_line"], clipped)
