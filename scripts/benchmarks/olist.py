"""Builds of the Olist project, against the same tables built with no checks."""

import importlib
import multiprocessing
import shutil
import sys
from pathlib import Path

import duckdb

from bateia.cli import output
from bateia.core import sql
from bateia.dbt.project import find_project
from benchmarks import postgres
from benchmarks.measuring import DBT, ROOT, Cost, measure, print_rounds

BUILD = [sys.executable, "-m", "bateia", "build", "--project-dir", str(ROOT)]
BASELINE = """
import duckdb, pathlib, sys
pathlib.Path("baseline.duckdb").unlink(missing_ok=True)
with duckdb.connect("baseline.duckdb", config={"file_search_path": sys.argv[1]}) as con:
    con.execute(pathlib.Path(sys.argv[2]).read_text())
"""
PHASES = """
with run as (from quality.runs order by started_at desc limit 1)
select kind || 's', count(*), sum(seconds), any_value(epoch(finished_at - started_at))
from quality.nodes inner join run using (run_id)
group by kind order by kind
"""
# A file whose rows have ids, or places, is written once for each copy, with these made distinct.
CHANGED = dict.fromkeys(
    ["order_id", "customer_id", "customer_unique_id", "product_id", "seller_id", "review_id"],
    "format('{{:02x}}', copy) || substr({0}, 3)",
) | {"geolocation_lat": "{0}::double + copy / 1e9"}


def multiply(source: Path, data: Path, copies: int) -> None:
    shutil.copytree(source, data)
    duckdb.execute("set enable_progress_bar = false")
    for file in source.glob("olist_*.csv") if copies > 1 else []:
        rows = duckdb.read_csv(str(file), all_varchar=True)
        cells = ", ".join(f"{CHANGED.get(name, '{0}').format(name)} as {name}" for name in rows.columns)
        copied = f"select {cells} from rows, range({copies}) as copies (copy)"
        duckdb.execute(f"copy ({copied}) to {sql.literal(str(data / file.name))}")


def on_duckdb(folder: Path, source: Path, copies: int, repeat: int) -> None:
    variables = _prepare(folder, source, copies)
    variables |= {f"DBT_{place}_DIR": str(ROOT) for place in ("PROJECT", "PROFILES")}
    baseline = [sys.executable, "-c", BASELINE, str(folder / "data"), str(Path(__file__).with_name("baseline.sql"))]
    _warm([[DBT, "build"], BUILD], folder, variables)

    rounds = []
    for _ in range(repeat):
        costs = [measure(baseline, folder, variables)]
        costs += [_afresh(command, folder, variables) for command in ([DBT, "build"], BUILD)]
        phases = _phases(folder, costs[-1])
        payments = folder / "data" / "olist_order_payments_dataset.csv"
        payments.write_bytes(payments.read_bytes().replace(b"credit_card", b"debit_card", 1))
        rounds.append([*costs, measure(BUILD, folder, variables)])
    labels = ["DuckDB alone", "dbt build", "bateia build", "Again, with one payment changed"]
    print_rounds(f"{copies} times the data", labels, rounds)
    output.print_table(["Last bateia build into a new warehouse", "Seconds"], phases)
    output.say()


def in_little_memory(folder: Path, source: Path, copies: int) -> None:
    variables = _prepare(folder, source, copies) | {"BATEIA_MEMORY_LIMIT": "2GB"}
    print_rounds(f"{copies} times the data, in 2 GB", ["bateia build"], [[_afresh(BUILD, folder, variables)]])
    with find_project(ROOT, folder / "bateia.duckdb").connect() as con:
        totals = con.execute("select count(*), sum(payments_total) from published.orders_fact").fetchall()
    output.print_table(["Orders", "Paid"], totals)


def on_postgres(folder: Path, source: Path, repeat: int) -> None:
    """In a database of its own on the tests' server, which here waits for the disk."""
    sys.path.append(str(ROOT / "tests" / "python" / "kits"))
    variables = _prepare(folder, source, 1) | {"BATEIA_ENGINE": "postgres", "PYTHONPATH": str(ROOT / "scripts")}
    postgres.write_project(folder)
    commands = {"COPY and plain dbt": [sys.executable, "-m", "benchmarks.postgres"], "bateia build": BUILD}
    with importlib.import_module("postgres_kit").server(durable=True) as server:
        _warm(list(commands.values()), folder, variables | server.new_database().env)
        rounds = []
        for _ in range(repeat):
            variables |= server.new_database().env
            rounds.append([measure(command, folder, variables) for command in commands.values()])
    print_rounds("On PostgreSQL", list(commands), rounds)


def _prepare(folder: Path, source: Path, copies: int) -> dict[str, str]:
    # Linux counts this process's highest memory as that of each one that it starts later.
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(multiply, (source, folder / "data", copies))
    places = {f"DBT_{place}_PATH": str(folder / "target") for place in ("TARGET", "LOG")}
    places |= {"BATEIA_DATA_DIR": str(folder / "data"), "XDG_CACHE_HOME": str(folder)}
    return places | {"BATEIA_WAREHOUSE": "bateia.duckdb"}


def _warm(commands: list[list[str]], folder: Path, variables: dict[str, str]) -> None:
    """A build of the sample leaves dbt's parse, as any build but the first finds it."""
    for command in commands:
        measure(command, folder, variables | {"BATEIA_DATA_DIR": str(ROOT / "seeds")})


def _afresh(command: list[str], folder: Path, variables: dict[str, str]) -> Cost:
    (folder / "bateia.duckdb").unlink(missing_ok=True)
    return measure(command, folder, variables)


def _phases(folder: Path, whole: Cost) -> list[tuple[str, float]]:
    with find_project(ROOT, folder / "bateia.duckdb").connect() as con:
        kinds = con.execute(PHASES).fetchall()
    recorded = kinds[0][3]
    rows = [("Start-up, parse and closing the file", whole.seconds - recorded), ("From hook to switch", recorded)]
    rows += [(f"  {count} {kind}, summed over threads", seconds) for kind, count, seconds, _ in kinds]
    return [(label, round(seconds, 1)) for label, seconds in rows]
