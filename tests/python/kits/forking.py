"""Runs dbt's command line in a new process that has imported dbt already, which spares most of its start."""

import multiprocessing
import os
import subprocess
import sys
import tempfile

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(
    ["forking", "dbt.cli.main", "dbt.task.build", "dbt.task.retry", "dbt.adapters.duckdb", "bateia.dbt.compat"]
)


def dbt(arguments, folder, env):
    """The finished process, as `subprocess.run` gives it."""
    with tempfile.NamedTemporaryFile("w+") as out, tempfile.NamedTemporaryFile("w+") as err:
        process = CONTEXT.Process(target=_main, args=(arguments, folder, env, out.name, err.name))
        process.start()
        process.join(900)
        process.kill()
        return subprocess.CompletedProcess(arguments, process.exitcode, out.read(), err.read())


def _main(arguments, folder, env, *streams):
    import gc

    from dbt.cli.main import cli

    from bateia.dbt.compat import keep_macros_compiled

    gc.disable()
    keep_macros_compiled()
    for number, path in enumerate(streams, 1):
        os.dup2(os.open(path, os.O_WRONLY), number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["dbt", *arguments]
    cli()
