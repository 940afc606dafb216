"""What the package costs in projects that are not Olist, against plain dbt with the same tests."""

import sys
import tempfile
from pathlib import Path
from typing import Any

import click
import duckdb
import yaml

from bateia.cli import output
from benchmark import SCRIPTS, Cost, measure

BUILD = [str(Path(sys.executable).with_name("dbt")), "build"]
DAY = """
{{ config(materialized='incremental') }}
select n as id, md5(n::text) as code, n % 7 as kind
from range({{ env_var('FIRST') }}, {{ env_var('LAST') }}) as t (n)
"""


def write_project(folder: Path, models: dict[str, str], *, package: bool) -> Path:
    """Each model is published, and has four tests: dbt's own, or with the package, the rules that mean the same."""
    prefix, listed = ("bateia.", "bateia.one_of") if package else ("", "accepted_values")
    columns: list[dict[str, Any]] = [
        {"name": "id", "data_tests": [f"{prefix}unique", f"{prefix}not_null"]},
        {"name": "code", "data_tests": [f"{prefix}not_null"]},
        {"name": "kind", "data_tests": [{listed: {"arguments": {"values": list(range(7))}}}]},
    ]
    settings = {"+materialized": "table", "+meta": {"bateia_publish": True}}
    files = {
        "dbt_project.yml": {"name": "bench", "profile": "bench", "models": {"bench": settings}},
        "profiles.yml": {"bench": {"outputs": {"default": {"type": "duckdb", "path": "bench.duckdb", "threads": 4}}}},
        "models/tests.yml": {"models": [{"name": name, "columns": columns} for name in models]},
    }
    (folder / "models").mkdir(parents=True)
    for path, content in files.items():
        (folder / path).write_text(yaml.safe_dump(content))
    for name, sql in models.items():
        (folder / "models" / f"{name}.sql").write_text(sql)
    if package:
        (folder / "packages.yml").write_text("packages: [{local: dbt_packages/bateia}]")
        (folder / "dbt_packages").mkdir()
        (folder / "dbt_packages" / "bateia").symlink_to(SCRIPTS.parent / "macros")
    return folder


def build(folder: Path, first: int = 0, last: int = 0) -> Cost:
    return measure(BUILD, folder, {"FIRST": str(first), "LAST": str(last), "DO_NOT_TRACK": "1"})


def many_models(folder: Path, *, package: bool) -> Cost:
    sql = "select n as id, 'c' || n as code, n % 7 as kind from range(1000) as t (n)"
    write_project(folder, {f"model_{index}": sql for index in range(150)}, package=package)
    measure([BUILD[0], "parse"], folder, {"DO_NOT_TRACK": "1"})
    return build(folder)


def one_day(folder: Path, *, package: bool) -> Cost:
    write_project(folder, {"events": DAY}, package=package)
    build(folder, 0, 10_000_000)
    return build(folder, 10_000_000, 10_030_000)


def used_megabytes(folder: Path) -> int:
    with duckdb.connect(folder / "bench.duckdb") as con:
        return int(con.execute("select used_blocks * block_size // 1e6 from pragma_database_size()").fetchall()[0][0])


def five_releases(folder: Path) -> list[int]:
    """The space in use after each of five releases that differ in one small table."""
    rows = "select n as id, md5(n::text) as code, n % 7 as kind from range({}) as t (n)"
    write_project(
        folder, {"large": rows.format(1_000_000), "small": rows.format("{{ env_var('LAST') }}")}, package=True
    )
    sizes = []
    for release in range(5):
        build(folder, last=100 + release)
        sizes.append(used_megabytes(folder))
    return sizes


@click.command()
def main() -> None:
    """Time one build of each project with and without the package, and measure what kept releases take."""
    with tempfile.TemporaryDirectory() as name:
        rows = []
        for label, case in {"150 models, 600 tests": many_models, "A day into 10 million rows": one_day}.items():
            plain, ours = (case(Path(name, f"{case.__name__}_{on}"), package=on) for on in (False, True))
            figures = (plain.seconds, ours.seconds, ours.seconds / plain.seconds, ours.cpu_seconds / plain.cpu_seconds)
            rows.append((label, *(round(figure, 2) for figure in figures)))
        output.print_table(["", "Plain dbt, s", "With bateia, s", "Times", "Times the CPU"], rows)
        output.say(f"\nMB in use after each of five releases: {five_releases(Path(name, 'releases'))}")


if __name__ == "__main__":
    main()
