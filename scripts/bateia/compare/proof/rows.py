"""Finds the rows behind two digests that differ."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from bateia.compare.proof.comparing import Proof, Verdict
from bateia.core import sql
from bateia.dbt.project import Project
from bateia.sink import stored
from bateia.sink.records import Run
from bateia.sink.tables import columns_of, tables_of


def with_rows(proof: Proof, runs: list[tuple[Project, Run]], limit: int) -> Proof:
    """The proof with up to `limit` rows from each run, given with its project, for each table that differs."""
    built = [{data.name for data in run.datasets if data.role == "output"} for _, run in runs]
    tables, notes = [], list(proof.notes)
    for verdict in proof.tables:
        if verdict.status == "fail" and verdict.name in built[0] & built[1]:
            rows = _differing(verdict, runs, [run.label for run in proof.runs], limit)
            if rows is None:
                notes.append(f"The rows of {verdict.name} cannot be read from this machine, so none are shown.")
            verdict = replace(verdict, rows=rows or [])
        tables.append(verdict)
    return replace(proof, tables=tables, notes=notes)


def _differing(
    verdict: Verdict, runs: list[tuple[Project, Run]], labels: list[str], limit: int
) -> list[dict[str, str | None]] | None:
    with TemporaryDirectory(prefix="bateia-") as scratch, duckdb.connect(config={"temp_directory": scratch}) as con:
        for side, (project, run) in enumerate(runs):
            copy = Path(scratch, f"{side}.parquet")
            with project.connect() as source:
                if not (relation := tables_of(source, run).relations.get(verdict.name)):
                    return None
                source.execute(f"copy (from {relation}) to {sql.literal(str(copy))}")
            con.execute(f"create view side_{side} as from read_parquet({sql.file_literal(copy)})")

        # The same columns as the digest covers, as text, so that a changed type cannot round a difference away.
        shared = [name for name in columns_of(con, "side_0") if name in columns_of(con, "side_1")]
        names = [sql.name(name) for name in shared if not name.startswith("_") or name == "_failed_rules"]
        if not names:
            return []
        cells = ", ".join(f"{name}::varchar as {name}" for name in names)
        halves = [
            f"""(select *, {sql.literal(labels[side])} as _only_in
            from (select {cells} from side_{side} except all select {cells} from side_{1 - side})
            order by all limit {limit})"""
            for side in (0, 1)
        ]
        return stored.rows(con, f"from ({' union all '.join(halves)}) order by all")
