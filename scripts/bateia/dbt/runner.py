"""Runs dbt in a process of its own, so that its global state, and its lock on the file, end with the run."""

import contextlib
import hashlib
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bateia.core.errors import BateiaError
from bateia.dbt.project import Project, profile_path, profiles_folder
from bateia.engines import spark
from bateia.sink.records import Run


@dataclass(frozen=True)
class Progress:
    """`done` of `total` nodes have finished, and `node` has just started or finished."""

    done: int
    total: int
    node: str


@dataclass(frozen=True)
class Outcome:
    """How dbt ended. `run` is the record that it left, and `error` what it raised."""

    success: bool
    error: str | None
    run: Run | None


def run_dbt(
    project: Project,
    arguments: Sequence[str],
    settings: Mapping[str, object],
    on_progress: Callable[[Progress], None] | None = None,
) -> Outcome:
    """Run a dbt command. Settings that are not None travel as BATEIA_* variables, which keep dbt's saved parse."""
    variables = {f"BATEIA_{name.upper()}": str(value) for name, value in settings.items() if value is not None}
    variables["BATEIA_WAREHOUSE"] = str(project.warehouse)
    # dbt runs in another folder than this process.
    if (exports := os.environ.get("BATEIA_EXPORT_DIR")) and "://" not in exports:
        variables["BATEIA_EXPORT_DIR"] = str(Path(exports).expanduser().absolute())
    options, inherited = ["--project-dir", str(project.folder)], dict(os.environ)
    variables["BATEIA_ENGINE"] = project.engine
    if project.engine == "spark":
        spark.check_installed()
        options += ["--target", "spark"]
    if project.is_bundled or project.throwaway:
        options += ["--no-write-json"]
    if project.is_bundled:
        # The project may be read-only. dbt parses again when the warehouse's path changes, so it gets only the name.
        folder, cache = project.warehouse.parent, _cache_folder(project)
        variables["BATEIA_WAREHOUSE"] = project.warehouse.name
        options += ["--profiles-dir", str(project.folder), "--target-path", str(cache), "--log-path", str(cache)]
    elif project.throwaway:
        folder = project.folder
        inherited = {name: value for name, value in inherited.items() if not name.startswith(("BATEIA_", "DBT_"))}
        options += ["--profiles-dir", str(folder)]
    else:
        folder = project.folder
        options += ["--profiles-dir", str(profiles_folder(folder))]
        if project.engine == "duckdb" and (named := profile_path(folder, variables)) != project.warehouse:
            raise BateiaError(
                f"The project's profile builds {named}, not {project.warehouse}. To choose the file from outside, set"
                " its path to \"{{ env_var('BATEIA_WAREHOUSE', 'bateia.duckdb') }}\"."
            )
    project.warehouse.parent.mkdir(parents=True, exist_ok=True)

    command = [sys.executable, "-P", "-m", "bateia.dbt.worker", *arguments, *options]
    with _start(command, folder, inherited | variables) as worker:
        assert worker.stdout is not None
        try:
            with contextlib.suppress(EOFError, pickle.UnpicklingError):
                while not isinstance(message := pickle.load(worker.stdout), Outcome):
                    if on_progress:
                        on_progress(message)
                return message
        except KeyboardInterrupt:
            worker.kill()
            worker.wait()
            raise
        code = worker.wait()
    cause = f"by {signal.Signals(-code).name}" if code < 0 else f"with code {code}"
    raise BateiaError(f"dbt ended {cause} before it finished. `published` is whole, and the next build carries on.")


def _start(command: list[str], folder: Path, environment: dict[str, str]) -> "subprocess.Popen[bytes]":
    """A process that is deaf to Ctrl-C from its first instruction, since it inherits the signal mask."""
    with contextlib.ExitStack() as restoring:
        if sys.platform != "win32":
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            restoring.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        return subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def _cache_folder(project: Project) -> Path:
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return root / "bateia" / hashlib.sha256(bytes(project.folder / project.warehouse.name)).hexdigest()[:16]
