"""What it costs to read many small files, and to upload a large lookup table."""

import sys
from pathlib import Path

import duckdb

from bateia.core import sql
from benchmarks.measuring import measure, print_rounds

BATEIA = [sys.executable, "-m", "bateia"]
ROWS = """
select n as id, 'c' || n as code, n % 7 as kind, (n / 100)::decimal(18, 2) as price, date '2020-01-01' as day
from range({}, {}) as t (n)
"""


def write_rows(file: Path, first: int, last: int) -> None:
    file.parent.mkdir(exist_ok=True)
    duckdb.execute(f"copy ({ROWS.format(first, last)}) to {sql.literal(str(file))}")


def many_files(folder: Path, repeat: int) -> None:
    """The project that `bateia init` makes of 100,000 rows, in one file and in a thousand."""
    write_rows(folder / "one" / "sales.csv", 0, 100_000)
    for number in range(1000):
        write_rows(folder / "many" / f"sales_{number}.csv", number * 100, number * 100 + 100)
    projects = []
    for name in ("one", "many"):
        measure([*BATEIA, "init", f"{name}_project", "--from", name], folder, {})
        projects.append(folder / f"{name}_project")
        measure([*BATEIA, "build"], projects[-1], {})
    rounds = [
        [measure([*BATEIA, "build"], each, {"BATEIA_REUSE": "false"}) for each in projects] for _ in range(repeat)
    ]
    print_rounds("A build of 100,000 rows", ["In one file", "In 1,000 files"], rounds)


def upload(folder: Path, repeat: int) -> None:
    files, rounds = ["rows.parquet", "rows.csv"], []
    for file in files:
        write_rows(folder / file, 0, 1_000_000)
    for turn in range(repeat):
        commands = [["upload", f"table_{turn}_{index}", file, "--key", "id"] for index, file in enumerate(files)]
        store = {"BATEIA_LOOKUPS_DIR": str(folder / "lookups")}
        rounds.append([measure([*BATEIA, "table", *command], folder, store) for command in commands])
    print_rounds("Uploading a million rows", files, rounds)
