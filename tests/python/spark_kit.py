"""Spark servers on loopback, for the tests and for measuring."""

import contextlib
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pyspark

from bateia.spark.session import local_settings

SPARK_HOME = Path(pyspark.__file__).parent
LOOPBACK = {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_HOME": str(SPARK_HOME), "PYSPARK_PYTHON": sys.executable}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextlib.contextmanager
def serving(program, arguments, port, log):
    """Runs one of Spark's programs until the block ends. The block starts once `port` answers."""
    command = [SPARK_HOME / "bin" / program, *map(str, arguments)]
    with log.open("w") as out:
        process = subprocess.Popen(command, cwd=log.parent, env=os.environ | LOOPBACK, stdout=out, stderr=out)
    try:
        while True:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            assert process.poll() is None, log.read_text()
            time.sleep(0.5)
        yield
    finally:
        process.terminate()
        process.wait()


@contextlib.contextmanager
def connect_server(folder, settings=None):
    """The address of a Spark Connect server that keeps its tables in `folder`."""
    port = free_port()
    binding = {"spark.connect.grpc.binding.address": "127.0.0.1", "spark.connect.grpc.binding.port": port}
    options = [
        f"--conf={name}={value}" for name, value in (local_settings(folder) | binding | (settings or {})).items()
    ]
    main = ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    with serving("spark-submit", [*main, *options, "spark-internal"], port, folder / "server.log"):
        yield f"sc://127.0.0.1:{port}"
