"""One project on any engine, for the tests that take the engine as a parameter."""

import pytest

import spark_kit

ENGINES = [
    "duckdb",
    pytest.param("postgres", marks=pytest.mark.postgres),
    pytest.param("spark", marks=pytest.mark.spark),
]


def numbers(first, last):
    """SQL for the numbers `n` in a range, which every engine reads."""
    places = range(len(str(last)))
    digits = ", ".join(f"({digit})" for digit in range(10))
    tables = " cross join ".join(f"(values {digits}) as place_{place} (digit)" for place in places)
    number = " + ".join(f"place_{place}.digit * {10**place}" for place in places)
    return f"(select n from (select {number} as n from {tables}) as counted where n between {first} and {last}) as t"


def new_project(request, engine, shop, files):
    """Make the shop an unrelated project on an empty warehouse. Its `sql` reads that, and its models are in `main`.

    `shop.invoke('build')` and `shop.invoke('test')` are plain dbt, except on Spark, which bateia has to start.
    """
    shop.invoke = shop.dbt
    if engine == "postgres":
        request.getfixturevalue("postgres_server").new_database().serve(shop, files)
    elif engine == "spark":
        server = request.getfixturevalue("spark_server")
        spark_kit.new_project(server.serve(shop), files, schema="main")
        shop.env["BATEIA_ENGINE"], shop.sql = engine, server.sql
        shop.invoke = lambda command, **env: shop.bateia({"test": "publish"}.get(command, command), **env)
    else:
        shop.new_project(files)
    return shop
