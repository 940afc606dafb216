"""What became of each release, from the events in `quality.releases`."""

from dataclasses import dataclass
from datetime import datetime

from duckdb import DuckDBPyConnection

from bateia.sink.records import live_run_id, rows

_GOING_LIVE = ("published", "rolled_back")


@dataclass(frozen=True)
class Event:
    """A run's release was `published`, kept as a `trial`, `rolled_back` to, or `pruned`."""

    happened_at: datetime
    event: str
    run_id: str
    schema_name: str


def events(con: DuckDBPyConnection) -> list[Event]:
    """All events, oldest first."""
    query = "select happened_at, event, run_id, schema_name from quality.releases order by sequence"
    return [Event(**row) for row in rows(con, query)]


def states(con: DuckDBPyConnection) -> dict[str, str]:
    """For each run that made a release: `live`, `kept`, `trial` or `pruned`."""
    found = {each.run_id: "kept" if each.event in _GOING_LIVE else each.event for each in events(con)}
    live = live_run_id(con)
    return found | {live: "live"} if live else found


def live_history(con: DuckDBPyConnection) -> list[str]:
    """The runs that `published` has shown, in order. One that was rolled back to comes again."""
    return [each.run_id for each in events(con) if each.event in _GOING_LIVE]


def schema_of(con: DuckDBPyConnection, run_id: str) -> str | None:
    """The schema that holds a run's release, unless it made none or it was pruned."""
    own = [each for each in events(con) if each.run_id == run_id]
    return own[-1].schema_name if own and own[-1].event != "pruned" else None
