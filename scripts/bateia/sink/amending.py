"""Completes the record of a run that failed where no macro could see it, or could not see why."""

import json
from datetime import UTC, datetime

from bateia.core import sql
from bateia.engines.protocol import Session
from bateia.sink.records import rows


def record_failure(session: Session, run_id: str, error: str, *, command: str, engine: str) -> None:
    """Put dbt's `error` on record, unless the macros have said what ended the run."""
    with session.mirror() as con:
        found = rows(con, f"select * from quality.runs where run_id = {sql.literal(run_id)}")
        columns = [column[0] for column in con.execute("select * from quality.runs limit 0").description]
    run, now = found[0] if found else {}, datetime.now(UTC).replace(tzinfo=None)
    values = {"status": "error", "error": error, "finished_at": now, "cause": "hook"}

    if not run:
        # A start hook of the project's own failed, and dbt ran no other.
        empty = json.dumps({})
        values |= {"run_id": run_id, "started_at": now, "command": command, "engine": engine}
        values |= {"project": "", "settings": empty, "versions": empty}
    elif run["status"] == "error" and run.get("cause") in ("hook", "error"):
        known = run["error"] or ""
        # The macros record a model's error themselves, in dbt's words.
        if " ".join(error.split()[-12:]) in " ".join(known.split()):
            return
        values = {"error": f"{known}\n{error}".strip()}
    elif run["status"] != "running":
        return

    values = {name: value for name, value in values.items() if name in columns}
    if run:
        changes = ", ".join(f"{name} = ?" for name in values)
        session.write(f"update quality.runs set {changes} where run_id = ?", [*values.values(), run_id])
    else:
        marks = ", ".join("?" * len(values))
        session.write(f"insert into quality.runs ({', '.join(values)}) values ({marks})", list(values.values()))
