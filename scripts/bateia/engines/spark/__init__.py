"""Runs the project on Apache Spark. Only dbt's process imports the modules here, which need the extra `spark`."""

import contextlib
import importlib.util
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from duckdb import DuckDBPyConnection

from bateia.core import sql
from bateia.core.errors import BateiaError
from bateia.engines import warehouse
from bateia.engines.protocol import Engine, Session

_SUFFIX = ".spark.duckdb"
_JAVA = 17
_INSTALL_JAVA = (
    f"Install Java {_JAVA} or newer (on Debian or Ubuntu: `apt install openjdk-{_JAVA}-jre-headless`) and put it on "
    "PATH or in JAVA_HOME, or set SPARK_REMOTE to a Spark Connect server."
)


class Spark(Engine):
    """Its `file` mirrors the sink, so the commands that read start no Spark."""

    name = "spark"

    @classmethod
    def file_for(cls, given: Path) -> Path:
        return given if cls.is_mirror(given) else given.with_name(given.name.removesuffix(".duckdb") + _SUFFIX)

    @classmethod
    def is_mirror(cls, file: Path) -> bool:
        return file.name.endswith(_SUFFIX)

    @classmethod
    def common_type(cls, type_: str) -> str:
        return type_

    def check_installed(self) -> None:
        if not all(importlib.util.find_spec(module) for module in ("pyspark", "dbt.adapters.spark")):
            raise BateiaError("The Spark engine needs the extra `spark`. Install it: pip install 'bateia[spark]'")
        if not os.environ.get("SPARK_REMOTE"):
            _check_java()

    def connect(self) -> DuckDBPyConnection:
        con = warehouse.connect(self.file)
        # The mirror's views read Spark's own files, also on a connection that may read no others.
        folders = [sql.literal(path) for (path,) in con.execute("from main.table_folders").fetchall()]
        return con.execute(f"set allowed_directories = [{', '.join(folders)}]")

    @contextlib.contextmanager
    def lock(self) -> Iterator[Session]:
        from bateia.engines.spark import command, session

        with session.opened(self.file.with_suffix("")) as spark:
            yield command.SparkCommand(spark, self.file)


def _check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(Path(home, "bin", "java") if home else "java")
    if not java:
        raise BateiaError(f"Local Spark needs Java, and there is none in {home or 'PATH'}. {_INSTALL_JAVA}")
    said = subprocess.run([java, "-version"], capture_output=True, text=True, errors="replace").stderr
    version = re.search(r'version "(?:1\.)?([0-9]+)', said)
    if not version or int(version[1]) < _JAVA:
        found = f"is Java {version[1]}" if version else "does not run"
        raise BateiaError(f"Local Spark needs Java, and {java} {found}. {_INSTALL_JAVA}")
