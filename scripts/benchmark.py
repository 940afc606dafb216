"""Times builds against DuckDB alone, in turn, with time by phase and peak memory. `make bench` runs it."""

import contextlib
import importlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click

import benchmark_postgres
from bateia.cli import output
from bateia.dbt.project import find_project

SCRIPTS = Path(__file__).resolve().parent
AGAIN = "bateia build again, with one file changed"
BASELINE = """
import duckdb, pathlib, sys
pathlib.Path("baseline.duckdb").unlink(missing_ok=True)
with duckdb.connect("baseline.duckdb", config={"file_search_path": sys.argv[1]}) as con:
    con.execute(pathlib.Path(sys.argv[2]).read_text())
"""
PHASES = """
with run as (from quality.runs where status = 'published' order by started_at desc limit 1)
select kind || 's', count(*), sum(seconds), any_value(epoch(finished_at - started_at))
from quality.nodes inner join run using (run_id)
group by kind order by kind
"""


@dataclass(frozen=True)
class Cost:
    """Of a whole process with its children. `peak_mb` is the largest of them."""

    seconds: float
    cpu_seconds: float
    peak_mb: int


def measure(command: list[str], folder: Path, variables: dict[str, str]) -> Cost:
    log = folder / "output.txt"
    started = time.perf_counter()
    with log.open("w") as sink:
        process = subprocess.Popen(command, cwd=folder, env=os.environ | variables, stdout=sink, stderr=sink)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"{command[0]} failed:\n{log.read_text()[-2000:]}")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    peak = usage.ru_maxrss * bytes_per_unit // 10**6
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak)


def run_case(label: str, command: list[str], folder: Path, variables: dict[str, str]) -> Cost:
    """Into a new warehouse; or for the last case, into the one before, once a payment has another type."""
    if label == AGAIN:
        payments = folder / "data" / "olist_order_payments_dataset.csv"
        payments.write_bytes(payments.read_bytes().replace(b"credit_card", b"debit_card", 1))
    else:
        (folder / "bateia.duckdb").unlink(missing_ok=True)
    return measure(command, folder, variables)


@contextlib.contextmanager
def on_postgres(folder: Path, data: str) -> Iterator[dict[str, list[str]]]:
    """The commands to compare, in a database of their own on the tests' server, which here waits for the disk."""
    sys.path.append(str(SCRIPTS.parent / "tests" / "python" / "kits"))
    benchmark_postgres.write_project(folder)
    with importlib.import_module("postgres_kit").server(durable=True) as server:
        before = dict(os.environ)
        os.environ.update(server.new_database().env, BATEIA_ENGINE="postgres")
        try:
            yield {
                "COPY and plain dbt": [sys.executable, str(SCRIPTS / "benchmark_postgres.py"), data],
                "bateia build": [sys.executable, "-m", "bateia", "build", "--project-dir", str(SCRIPTS.parent)],
            }
        finally:
            os.environ.clear()
            os.environ.update(before)


def print_phases(path: Path, whole: float) -> None:
    with find_project(SCRIPTS.parent, path).connect() as con:
        kinds = con.execute(PHASES).fetchall()
    recorded = kinds[0][3]
    rows = [
        ("Start-up, parse and closing the file", round(whole - recorded, 1)),
        ("From the start hook to the switch", round(recorded, 1)),
    ]
    rows += [(f"  {count} {kind}, summed over threads", round(seconds, 1)) for kind, count, seconds, _ in kinds]
    output.print_table(["Last bateia build", "Seconds"], rows)


@click.command()
@click.option("--orders", default=100_000, show_default=True, help="The size of the generated data.")
@click.option("--data-dir", type=click.Path(exists=True, file_okay=False, path_type=Path), help="Use these files.")
@click.option("--repeat", default=3, show_default=True, type=click.IntRange(1), help="Rounds; the median is shown.")
@click.option("--postgres", is_flag=True, help="Compare with the same models under plain dbt, on PostgreSQL.")
def main(orders: int, data_dir: Path | None, repeat: int, postgres: bool) -> None:
    """Compare `bateia build` and `dbt build` with the same tables built by DuckDB with no checks."""
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as servers:
        folder = Path(name)
        data = str(folder / "data")
        if data_dir:
            shutil.copytree(data_dir, data)
        else:
            subprocess.run([sys.executable, SCRIPTS / "generate_sample.py", data, "--orders", str(orders)], check=True)
        variables = {"BATEIA_DATA_DIR": data, "BATEIA_WAREHOUSE": "bateia.duckdb", "XDG_CACHE_HOME": name}
        variables |= {
            f"DBT_{place}_DIR": str(folder if postgres else SCRIPTS.parent) for place in ("PROJECT", "PROFILES")
        }
        variables |= {f"DBT_{place}_PATH": str(folder / "target") for place in ("TARGET", "LOG")}
        commands = {
            "DuckDB alone": [sys.executable, "-c", BASELINE, data, str(SCRIPTS / "baseline.sql")],
            "dbt build": [str(Path(sys.executable).with_name("dbt")), "build"],
            "bateia build": [sys.executable, "-m", "bateia", "build"],
            AGAIN: [sys.executable, "-m", "bateia", "build"],
        }
        if postgres:
            commands = servers.enter_context(on_postgres(folder, data))
        # A build of the sample leaves dbt's parse, as any build but the first finds it.
        sample = str(SCRIPTS.parent / "seeds")
        for command in (command for label, command in commands.items() if label not in ("DuckDB alone", AGAIN)):
            measure(
                [sample if part == data else part for part in command], folder, variables | {"BATEIA_DATA_DIR": sample}
            )
        rounds = [[run_case(*case, folder, variables) for case in commands.items()] for _ in range(repeat)]

        rows = []
        for index, label in enumerate(commands):
            costs = [costs[index] for costs in rounds]
            ratio = statistics.median(costs[index].seconds / costs[0].seconds for costs in rounds)
            seconds = statistics.median(cost.seconds for cost in costs)
            cpu = statistics.median(cost.cpu_seconds for cost in costs)
            rows.append((label, round(seconds, 1), round(ratio, 1), round(cpu, 1), max(cost.peak_mb for cost in costs)))
        output.print_table(["", "Seconds", "Times the baseline", "CPU seconds", "Peak MB"], rows)
        output.say()
        print_phases(folder / "bateia.duckdb", rounds[-1][-1].seconds)


if __name__ == "__main__":
    main()
