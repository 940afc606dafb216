"""Readers stay connected while PostgreSQL publishes, with plain dbt and a role that is no superuser."""

import contextlib
import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

pytestmark = pytest.mark.postgres

MODEL = """
{{ config(materialized='table', meta={'bateia_publish': true, 'bateia_key': 'n'}, persist_docs={'relation': true}) }}
select n, {{ env_var('MIDDLE', '1 as spare') }}, '{{ env_var("MARK") }}'::text as mark
from generate_series(1, 2000) as n
"""
FILES = {
    **{f"models/{name}.sql": MODEL for name in ("one", "two", "three")},
    "models/rules.yml": """
models:
  - name: one
    description: It's the first.
    columns: [{name: n, data_tests: [{bateia.between: {arguments: {max: 1999, action: warn}}}]}]
""",
    "macros/flip.sql": """
{% macro flip(runs) %}{% for run in runs * 50 %}{% do bateia.rollback(run) %}{% endfor %}{% endmacro %}
""",
    "rules.yml": "columns: [{name: n, data_tests: [{bateia.between: {arguments: {max: 1990}}}]}]",
}
MARKS = "select (select max(mark) from published.{}), (select max(mark) from published.{})"


def build(shop, mark, code=0, **env):
    done = shop.dbt("build", MARK=mark, **env)
    assert done.returncode == code, done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def served(new_shop, postgres_server):
    """Two releases. Between them an analyst got rights, made a view, and began a transaction."""
    shop = postgres_server.new_database().serve(new_shop(), FILES)
    shop.env["MARK"], reader = "", shop.database.reader
    build(shop, "a")
    shop.sql(f"""
        create schema analyst; grant create, usage on schema analyst to {reader};
        grant usage on schema published to {reader}; grant select on published.one, published.two to {reader};
        grant select (mark) on published.three to {reader}""")
    shop.sql("create view analyst.marks as select distinct mark from published.one", reader)
    shop.early = shop.database.connect(reader).cursor()
    shop.early.execute("begin isolation level repeatable read; select 1")
    build(shop, "b")
    return shop


def test_a_snapshot_older_than_the_release_gets_an_error_to_retry(served):
    import psycopg2.errors

    with pytest.raises(psycopg2.errors.SerializationFailure, match="Try again"):
        served.early.execute("select count(*) from published.one")
    served.early.execute("rollback; begin isolation level repeatable read; " + MARKS.format("one", "two"))
    assert served.early.fetchall() == [("b", "b")]
    served.early.connection.close()


def test_three_readers_see_whole_releases_across_100_switches(served):
    runs = [run for (run,) in served.sql("select run_id from quality.runs order by started_at")]

    def read(tables):
        seen, longest = set(), 0
        with contextlib.closing(served.database.connect(served.database.reader)) as connection:
            cursor = connection.cursor()
            while not flipping.done():
                began = time.monotonic()
                cursor.execute(MARKS.format(*tables))
                seen.update(cursor.fetchall())
                longest = max(longest, time.monotonic() - began)
        return seen, longest

    with ThreadPoolExecutor(4) as pool:
        flipping = pool.submit(served.dbt, "run-operation", "flip", "--args", json.dumps({"runs": runs}))
        readers = list(pool.map(read, [("one", "two"), ("two", "one"), ("three", "one")]))
    assert flipping.result().returncode == 0, flipping.result().stdout
    assert served.sql("select count(*) from quality.releases where event = 'rolled_back'") == [(100,)]
    assert [seen for seen, _ in readers] == [{("a", "a"), ("b", "b")}] * 3
    assert max(longest for _, longest in readers) < 1


def test_every_command_works_for_a_role_that_only_reads(served):
    reader = served.database.reader
    for (schema,) in served.sql("select nspname from pg_namespace where nspname ~ '^(quality|release_|published)'"):
        served.sql(f"grant usage on schema {schema} to {reader}")
        served.sql(f"grant select on all tables in schema {schema} to {reader}")

    def ask(*arguments, code=0):
        return served.json(*arguments, code=code, PGUSER=reader)

    assert [run["release"] for run in ask("runs")["runs"]] == ["live", "kept"]
    assert [failure["row_key"] for failure in ask("trace")["failures"]] == ["n=2000"]
    assert ask("show", "one", "--limit", "1") == [{"n": 1, "spare": 1, "mark": "b"}]
    assert ask("query", "select mark, count(*) as n from two group by all") == [{"mark": "b", "n": 2000}]
    assert [table["table"] for table in ask("explain", "7")["tables"]] == ["one", "three", "two"]
    assert [table["changed"] for table in ask("diff")["tables"]] == [2000] * 3
    assert ask("gate", "--max-changed-rows", "1999", code=1)["status"] == "fail"
    assert ask("validate", "one", "--rules", "rules.yml", code=1)["checks"][0]["failed_rows"] == 10
    assert ask("profile", "published.two")["rows"] == 2000
    ask("export", "out", "--format", "csv")
    assert len(next((served.folder / "out").rglob("one.csv")).read_text().splitlines()) == 2001
    ask("report", "--output", "page.html")
    assert "n_between" in (served.folder / "page.html").read_text()
    served.sql(f"revoke select on published.three from {reader}; grant select (mark) on published.three to {reader}")


def test_an_idle_reader_delays_a_publish_and_is_named(served):
    with contextlib.closing(served.database.connect(served.database.reader, application_name="dashboard")) as idle:
        idle.cursor().execute("begin; select count(*) from published.two")
        run = served.json("build", code=2, MARK="c", BATEIA_LOCK_WAIT="1")
        assert f"process {idle.info.backend_pid} of the user {served.database.reader} (dashboard" in run["error"]
    assert "not free within 1 s" in run["error"]
    assert served.sql(MARKS.format("one", "two")) == [("b", "b")]


def test_grants_and_views_survive_new_columns_rollback_and_pruning(served):
    import psycopg2.errors

    def analyst(query):
        return served.sql(query, served.database.reader)

    build(served, "d", MIDDLE="'x' as other", BATEIA_KEEP_RELEASES="2")
    assert served.sql("select count(*) from quality.releases where event = 'pruned'") == [(1,)]
    assert analyst("select * from analyst.marks") == analyst("select max(mark) from published.three") == [("d",)]
    assert analyst("select * from published.two limit 1") == [(1, "x", "d")]
    assert served.sql("select obj_description('published.one'::regclass)") == [("It's the first.",)]
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        analyst("select n from published.three")

    analyst("create view analyst.others as select other from published.one")
    refused = served.bateia("rollback")
    assert refused.returncode == 2
    assert "would break view analyst.others, which reads other." in refused.stderr
    assert analyst("select * from analyst.marks") == [("d",)]

    analyst("drop view analyst.others")
    assert served.json("rollback")["moved"] == ["one", "three", "two"]
    assert analyst("select * from analyst.marks") == [("b",)]
    assert served.sql("select count(*) from pg_views where schemaname = 'bateia_engine'") == [(1,)]


def test_a_reader_of_an_old_release_delays_only_its_pruning(served):
    [(old,)] = served.sql("select schema_name from quality.releases order by sequence desc limit 1")
    with contextlib.closing(served.database.connect()) as idle:
        idle.cursor().execute(f"begin; select count(*) from {old}.two")
        assert "could not be dropped" in build(served, "e", BATEIA_KEEP_RELEASES="1", BATEIA_LOCK_WAIT="1")
    assert served.sql(MARKS.format("one", "two")) == [("e", "e")]


def test_the_password_is_in_no_file_record_or_message(served):
    refused = served.bateia("build", PGUSER="nobody_at_all")
    assert (refused.returncode, "Cannot connect to the database" in refused.stderr) == (2, True)
    records = served.sql("select string_agg(runs::text, '') from quality.runs")[0][0]
    files = [path for path in served.folder.rglob("*") if path.is_file() and b"s3cret" in path.read_bytes()]
    assert ("s3cret" in refused.stderr + records, files) == (False, [])
