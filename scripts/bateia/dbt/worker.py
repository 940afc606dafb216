"""The process that runs dbt. It sends pickled `Progress` and one `Outcome` to the `run_dbt` that started it."""

import gc
import os
import pickle
import re
import signal
import sys
import threading
from pathlib import Path
from typing import Any, BinaryIO

import duckdb

from bateia.dbt.runner import Outcome, Progress
from bateia.engines import locks
from bateia.sink.records import Run, read_run

_QUIET = ["--log-level", "none", "--log-level-file", "none", "--no-use-colors", "--no-send-anonymous-usage-stats"]


class _Listener:
    """Turns dbt's events into progress."""

    def __init__(self, pipe: BinaryIO) -> None:
        self.pipe, self.lock = pipe, threading.Lock()
        self.run_id, self.done, self.total = "", 0, 0
        self.errors: list[str] = []

    def __call__(self, event: Any) -> None:
        name = event.info.name
        if name == "ConcurrencyLine":
            self.run_id, self.total = event.info.invocation_id, event.data.node_count
        elif name in ("RunResultError", "RunningOperationCaughtError"):
            self.errors.append(event.info.msg.strip())
        elif name in ("NodeStart", "NodeFinished"):
            with self.lock:
                self.done += name == "NodeFinished"
                node = event.data.node_info
                self.send(Progress(self.done, self.total, "checks" if "test" in node.resource_type else node.node_name))

    def send(self, message: Progress | Outcome) -> None:
        pickle.dump(message, self.pipe)
        self.pipe.flush()


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


def _wait_for_locks() -> None:
    """dbt-duckdb opens the file seconds after it starts, and only a project with the plugin would wait for it."""
    module: Any = duckdb
    connect = module.connect
    module.connect = lambda database=":memory:", **options: locks.when_free(
        Path(database).absolute(), lambda: connect(database, **options)
    )


def _plain(error: str) -> str:
    """An error without Spark's Java stack, and a refusal of bateia's without what dbt wraps it in."""
    error = re.split(r"\s*\n *(?:JVM stacktrace:|\tat )", error)[0]
    refusal = re.fullmatch(
        r"(?>[^\n]*(?:Error|failed)[^\n]*\n)+ *bateia: (.*?)(?:\n *\n *> in macro .*)?", error, re.DOTALL
    )
    return re.sub(r"\n {2}", "\n", refusal[1]) if refusal else error


def _record_and_close(run_id: str, error: str | None) -> Run | None:
    """Read on dbt's own connection, since a waiting build takes the file as soon as it is closed."""
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager

    connections: Any = DuckDBConnectionManager
    try:
        con = getattr(connections._ENV, "conn", None)
        if con and error:
            # The end hook failed, and so could not say so itself.
            con.execute(
                "update quality.runs set status = 'error', error = ?, finished_at = now() at time zone 'UTC'"
                " where run_id = ? and status = 'running'",
                [error, run_id],
            )
        return read_run(con, run_id) if con else None
    except duckdb.Error:
        return None
    finally:
        connections.close_all_connections()


def main() -> None:
    listener = _Listener(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)
    # This process leaves without unwinding, and Python's tracker, which then tidies dbt's locks, need not say so.
    os.environ["PYTHONWARNINGS"] = "ignore:resource_tracker"
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()

    # Importing dbt makes many objects and no garbage.
    gc.disable()
    from dbt.cli.main import dbtRunner

    from bateia.dbt import macro_cache

    macro_cache.install()
    gc.freeze()
    gc.set_threshold(200_000)
    gc.enable()

    def invoke() -> tuple[bool, str | None, str]:
        result = dbtRunner(callbacks=[listener]).invoke([*sys.argv[1:], *_QUIET])
        error = str(result.exception).strip() if result.exception else "\n".join(listener.errors) or None
        return result.success, error and _plain(error), listener.run_id

    if os.environ["BATEIA_ENGINE"] == "spark":
        from bateia.engines.spark import command

        listener.send(command.run(Path(os.environ["BATEIA_WAREHOUSE"]).absolute(), invoke))
    else:
        _wait_for_locks()
        success, error, run_id = invoke()
        listener.send(Outcome(success, error, _record_and_close(run_id, error)))
    os._exit(0)


if __name__ == "__main__":
    main()
