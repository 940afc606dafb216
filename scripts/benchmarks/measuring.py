"""Times whole processes, and prints them against a yardstick."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from bateia.cli import output

ROOT = Path(__file__).resolve().parents[2]
DBT = str(Path(sys.executable).with_name("dbt"))


@dataclass(frozen=True)
class Cost:
    """Of a whole process with its children. `peak_mb` is the largest of them."""

    seconds: float
    cpu_seconds: float
    peak_mb: int


def measure(command: list[str], folder: Path, variables: dict[str, str]) -> Cost:
    log, environment = folder / "output.txt", os.environ | {"DO_NOT_TRACK": "1"} | variables
    started = time.perf_counter()
    with log.open("w") as sink:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=sink, stderr=sink)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"{command[0]} failed:\n{log.read_text()[-2000:]}")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    peak = usage.ru_maxrss * bytes_per_unit // 10**6
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak)


def print_rounds(title: str, labels: Sequence[str], rounds: Sequence[Sequence[Cost]]) -> None:
    """Medians, and the highest memory. Each round has a cost for each label, and its first is the yardstick."""
    rows = []
    for index, label in enumerate(labels):
        pairs = [(costs[index], costs[0]) for costs in rounds]
        figures = [
            (own.seconds, own.seconds / first.seconds, own.cpu_seconds, own.cpu_seconds / first.cpu_seconds)
            for own, first in pairs
        ]
        medians = [round(statistics.median(column), 2) for column in zip(*figures, strict=True)]
        rows.append((label, *medians, max(own.peak_mb for own, _ in pairs)))
    output.print_table([title, "Seconds", "Times", "CPU seconds", "Times", "Peak MB"], rows)
    output.say()
