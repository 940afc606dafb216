"""Where the rows and the money went: from a release's ledger, else from the rows kept and set aside."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from duckdb import DuckDBPyConnection

from bateia.report.releases import Release
from bateia.sink.records import Run

_MOST_SOURCES = 8
_MOST_REASONS = 5


@dataclass(frozen=True)
class Branch:
    """The rows of one source that had one outcome, for one reason. `amount` is None where there is no money."""

    outcome: str
    reason: str | None
    rows: int
    amount: Decimal | None


@dataclass(frozen=True)
class Source:
    name: str
    branches: list[Branch]

    @property
    def total(self) -> Branch:
        return _merged("read", None, self.branches)


@dataclass(frozen=True)
class Flow:
    """`release` is the one whose ledger this is, or None for the run's own counts. `rest` counts sources left out."""

    release: Release | None
    sources: list[Source]
    rest: int


def read_flow(con: DuckDBPyConnection, run: Run, release: Release | None) -> Flow:
    ledger = _from_ledger(con, release) if release else {}
    # A run that stopped early built a few tables, and a picture of those would only mislead.
    found = ledger or (_from_record(run) if run.set_aside or not run.error else {})
    sources = [Source(name, _folded(branches)) for name, branches in found.items()]
    sources.sort(key=lambda source: (len(source.branches) == 1, -source.total.rows, -(source.total.amount or 0)))
    return Flow(release if ledger else None, sources[:_MOST_SOURCES], len(sources[_MOST_SOURCES:]))


def _from_ledger(con: DuckDBPyConnection, release: Release) -> dict[str, list[Branch]]:
    if not release.has("ledger", "source outcome reason rows amount"):
        return {}
    # A project's own `ledger` may have these names and another meaning: figures that do not cast show it.
    found = con.execute(
        f"""select cast(source as text), cast(outcome as text), cast(reason as text),
            coalesce(sum(try_cast(rows as bigint)), 0) as total, sum(try_cast(amount as decimal(38, 2))),
            bool_and(try_cast(rows as bigint) is not null and source is not null and outcome is not null
                and (amount is null or try_cast(amount as decimal(38, 2)) is not null))
        from {release.table("ledger")} group by 1, 2, 3 order by 2, total desc, 3"""
    ).fetchall()
    sources = defaultdict(list)
    for source, *branch, _ in found:
        sources[source].append(Branch(*branch))
    return sources if all(row[-1] for row in found) else {}


def _from_record(run: Run) -> dict[str, list[Branch]]:
    sources = {
        data.name: [Branch("kept", None, data.rows or 0, None)]
        for data in run.datasets
        if data.role == "output" and not data.rejects_of
    }
    for part in run.set_aside:
        if part.table_name in sources:
            sources[part.table_name].append(Branch("quarantined", part.failed_rules, part.rows, part.amount))
    return sources


def _folded(branches: list[Branch]) -> list[Branch]:
    """Each outcome's leading reasons, and the others as one branch, so that the totals still hold."""
    outcomes = defaultdict(list)
    for branch in branches:
        outcomes[branch.outcome].append(branch)
    folded = []
    for outcome, parts in outcomes.items():
        if len(parts) > _MOST_REASONS:
            rest = parts[_MOST_REASONS - 1 :]
            parts = [*parts[: _MOST_REASONS - 1], _merged(outcome, f"{len(rest):,} other reasons", rest)]
        folded += parts
    return folded


def _merged(outcome: str, reason: str | None, branches: list[Branch]) -> Branch:
    amounts = [branch.amount for branch in branches if branch.amount is not None]
    amount = sum(amounts, Decimal(0)) if len(amounts) == len(branches) else None
    return Branch(outcome, reason, sum(branch.rows for branch in branches), amount)
