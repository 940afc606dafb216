"""Runs dbt's command line in a new process that is forked from a warm one, which spares most of its start."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

KITS = Path(__file__).resolve().parent
CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(["forking", "warm_dbt"])


def dbt(arguments, folder, env):
    """The finished process, as `subprocess.run` gives it."""
    with tempfile.NamedTemporaryFile("w+") as out, tempfile.NamedTemporaryFile("w+") as err:
        process = CONTEXT.Process(target=_main, args=(arguments, folder, env, out.name, err.name))
        with mock.patch.dict(os.environ, PYTHONPATH=os.pathsep.join(map(str, [KITS, KITS.parents[2] / "scripts"]))):
            process.start()
        process.join(900)
        process.kill()
        return subprocess.CompletedProcess(arguments, process.exitcode, out.read(), err.read())


def _main(arguments, folder, env, *streams):
    from dbt.cli.main import cli

    for number, path in enumerate(streams, 1):
        os.dup2(os.open(path, os.O_WRONLY), number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["dbt", *arguments]
    cli()
