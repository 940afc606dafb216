"""Lists runs, and finds the one that a word names."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from bateia.core.errors import BateiaError
from bateia.dbt.project import find_project
from bateia.sink import releases
from bateia.sink.records import Run, live_run_id, read_run, rows


@dataclass(frozen=True)
class RunSummary:
    """A run in one line. `release` is `live`, `kept`, `trial` or `pruned`, or None if the run made none."""

    run_id: str
    started_at: datetime
    finished_at: datetime | None
    command: str
    status: str
    release: str | None
    checks: int
    failed: int
    warned: int
    set_aside: int
    error: str | None


def summaries(con: DuckDBPyConnection, limit: int | None = None) -> list[RunSummary]:
    """The latest runs, newest first."""
    query = f"""
        with checked as (
            select run_id, count(*) filter (status <> 'skipped') as checks,
                count(*) filter (status = 'fail') as failed, count(*) filter (status = 'warn') as warned
            from quality.checks group by run_id
        ),
        rejected as (select run_id, count(*) as set_aside from quality.rejects group by run_id)
        select run_id, started_at, finished_at, command, status, error,
            coalesce(columns(['checks', 'failed', 'warned', 'set_aside']), 0)
        from quality.runs left join checked using (run_id) left join rejected using (run_id)
        order by started_at desc limit {"all" if limit is None else int(limit)}"""
    states = releases.states(con)
    return [RunSummary(**row, release=states.get(row["run_id"])) for row in rows(con, query)]


def find_run(con: DuckDBPyConnection, word: str = "latest") -> Run:
    """The run that an id, a unique start of one, `latest`, `previous` or `live` names."""
    ids = [row[0] for row in con.execute("select run_id from quality.runs order by started_at desc").fetchall()]
    if word == "live":
        found, missing = [live_run_id(con)], "Nothing has been published yet."
    elif word == "latest":
        found, missing = ids[:1], "The warehouse holds no run. Run `bateia build` first."
    elif word == "previous":
        found, missing = ids[1:2], "There is no run before the latest."
    else:
        found = [run_id for run_id in ids if word and run_id.startswith(word.lower())]
        missing = f'No run starts with "{word}". Give an id from `bateia runs`, or latest, previous or live.'
    if len(found) > 1:
        some = ", ".join(str(run_id)[:13] for run_id in found[:5])
        raise BateiaError(f'{len(found)} runs start with "{word}": {some}. Give more of the id.')
    run = read_run(con, found[0]) if found and found[0] else None
    if run is None:
        raise BateiaError(missing)
    return run


def latest_build(con: DuckDBPyConnection) -> Run:
    """The latest run that wrote tables, whose work is what dbt's own schemas hold. `dbt test` writes none."""
    query = "select max_by(run_id, started_at) from quality.runs where command <> 'test'"
    return find_run(con, con.execute(query).fetchall()[0][0] or "latest")


def run_in_view(con: DuckDBPyConnection) -> Run:
    """The run to look at when none is named: the latest build, or the release that was rolled back to since."""
    run = latest_build(con)
    since = [each for each in releases.events(con) if each.event == "rolled_back" and each.happened_at > run.started_at]
    return find_run(con, since[-1].run_id) if since else run


def list_runs(*, project_dir: Path | str | None = None, warehouse: Path | str | None = None) -> list[RunSummary]:
    """Every run, newest first."""
    with find_project(project_dir, warehouse).connect() as con:
        return summaries(con)


def get_run(run: str = "latest", *, project_dir: Path | str | None = None, warehouse: Path | str | None = None) -> Run:
    """A run's record. `run` is an id, a unique start of one, `latest`, `previous` or `live`."""
    with find_project(project_dir, warehouse).connect() as con:
        return find_run(con, run)
