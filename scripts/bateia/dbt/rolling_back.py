"""`bateia rollback`: runs the macro of that name, and reads what it did."""

import json
from dataclasses import dataclass

from bateia.core.errors import BateiaError
from bateia.dbt.project import Project
from bateia.dbt.runner import run_dbt
from bateia.engines.warehouse import connect
from bateia.sink import releases
from bateia.sink.runs import find_run


@dataclass(frozen=True)
class Rollback:
    """The run that is live now, and the one that was. They are the same if nothing had to change."""

    run_id: str
    replaced: str


def rollback(project: Project, word: str = "previous") -> Rollback:
    """Make a kept release the live one. `previous` is the release that the live one replaced."""
    with connect(project.warehouse) as con:
        wanted = None if word == "previous" else find_run(con, word).run_id
        seen = len(releases.events(con))
        was_live = find_run(con, "live").run_id
    outcome = run_dbt(project, ["run-operation", "bateia.rollback", "--args", json.dumps({"run": wanted})], {})
    if not outcome.success:
        raise BateiaError(outcome.error or "dbt could not roll back.")
    with connect(project.warehouse) as con:
        made = [each.run_id for each in releases.events(con)[seen:] if each.event == "rolled_back"]
    return Rollback(made[0] if made else was_live, was_live)
