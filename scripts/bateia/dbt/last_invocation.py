"""What dbt's own `run_results.json` tells of a run that the package's hooks never saw."""

import json
from dataclasses import dataclass
from datetime import datetime

from bateia.dbt.profiles import dbt_variable
from bateia.dbt.project import Project

_RECORDED_COMMANDS = ("build", "run", "test", "seed", "snapshot", "retry")


@dataclass(frozen=True)
class Unhooked:
    """A run of dbt in which bateia's start hook failed or did not run. `ended_at` is UTC."""

    run_id: str
    ended_at: datetime
    command: str
    error: str | None


def unhooked_run(project: Project) -> Unhooked | None:
    """dbt's latest run of the project, if it is such a one. One that the hook did see may be in another warehouse."""
    file = project.folder / (dbt_variable("TARGET_PATH") or "target") / "run_results.json"
    try:
        found = json.loads(file.read_bytes())
        results, about, command = found["results"], found["metadata"], found["args"]["which"]
        passed = [each["unique_id"] for each in results if each["status"] == "success"]
        hooked = any(name.startswith("operation.bateia.bateia-on-run-start") for name in passed)
        if hooked or not results or command not in _RECORDED_COMMANDS:
            return None
        error = next((each["message"] for each in results if each["status"] == "error"), None)
        ended_at = datetime.fromisoformat(about["generated_at"]).replace(tzinfo=None)
        return Unhooked(about["invocation_id"], ended_at, command, error)
    except (OSError, ValueError, KeyError, TypeError):
        return None
