"""Runs the project on Apache Spark. Only dbt's process imports the modules here, which need the extra `spark`."""

import importlib.util
import os
import re
import shutil
import subprocess
from pathlib import Path

from bateia.core.errors import BateiaError

_JAVA = 17
_INSTALL_JAVA = (
    f"Install Java {_JAVA} or newer (on Debian or Ubuntu: `apt install openjdk-{_JAVA}-jre-headless`) and put it on "
    "PATH or in JAVA_HOME, or set SPARK_REMOTE to a Spark Connect server."
)


def check_installed() -> None:
    """Say what to install, before anything is started."""
    if not all(importlib.util.find_spec(module) for module in ("pyspark", "dbt.adapters.spark")):
        raise BateiaError("The Spark engine needs the extra `spark`. Install it: pip install 'bateia[spark]'")
    if os.environ.get("SPARK_REMOTE"):
        return
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(Path(home, "bin", "java") if home else "java")
    if not java:
        raise BateiaError(f"Local Spark needs Java, and there is none in {home or 'PATH'}. {_INSTALL_JAVA}")
    said = subprocess.run([java, "-version"], capture_output=True, text=True, errors="replace").stderr
    version = re.search(r'version "(?:1\.)?([0-9]+)', said)
    if not version or int(version[1]) < _JAVA:
        found = f"is Java {version[1]}" if version else "does not run"
        raise BateiaError(f"Local Spark needs Java, and {java} {found}. {_INSTALL_JAVA}")
