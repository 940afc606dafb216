"""Spark has no transactions, and still no reader sees two releases at once, nor does a crash leave that."""

import fcntl
import json
import threading

import pytest

from spark_kit import free_port, new_project

pytestmark = pytest.mark.spark
SPARK = ("--engine", "spark")
BOTH = "select one.v, two.v from published.one as one, published.two as two"

# Stands in for bateia's macro, to end dbt right after the statement that holds CRASH_AFTER.
CRASHING = """
{% macro spark___atomically(statements) %}
    {% for statement in statements %}
        {% do adapter.execute(statement) %}
        {% if env_var('CRASH_AFTER', 'never') in statement %}{{ exceptions.raise_compiler_error('crashed') }}{% endif %}
    {% endfor %}
{% endmacro %}
"""
MODEL = "{{ config(meta={'bateia_publish': true}) }} select {{ env_var('V') }} as v"


@pytest.fixture
def pair(shop, spark_server):
    """Two published tables that both hold the release's number, V."""
    files = {"models/one.sql": MODEL, "models/two.sql": MODEL, "macros/crashing.sql": CRASHING}
    new_project(spark_server.serve(shop), files)
    shop.env["V"] = "1"
    shop.json("build", *SPARK)
    return shop


def test_a_reader_sees_one_release_through_a_build_a_rollback_and_an_error(pair, spark_server):
    seen, done = [], threading.Event()

    def read():
        while not done.wait(0.1):
            try:
                seen.append(spark_server.sql(BOTH))
            except Exception as error:
                seen.append(error)

    reader = threading.Thread(target=read)
    reader.start()
    try:
        second = pair.json("build", *SPARK, V="2", BATEIA_EXPORT_DIR="out")["run_id"]
        assert json.loads((pair.folder / "out/manifest.json").read_text())["run_id"] == second
        assert pair.json("rollback", *SPARK)["replaced"] == second
    finally:
        done.set()
        reader.join()
    changes = [rows for before, rows in zip([None, *seen], seen, strict=False) if rows != before]
    assert changes == [[(1, 1)], [(2, 2)], [(1, 1)]]

    # An overflow is an error, in few words, and not a null.
    error = pair.json("build", *SPARK, code=2, V="cast(1000 as decimal(2, 0))")["error"]
    assert "cannot be represented as Decimal(2, 0)" in error
    assert "org.apache.spark.sql.catalyst" not in error
    assert spark_server.sql(BOTH) == [(1, 1)]


def test_the_next_command_undoes_or_finishes_a_switch_that_crashed(pair, spark_server):
    def statuses():
        return [row[0] for row in spark_server.sql("select status from quality.runs order by started_at")]

    # Half of the views are ready for release 2, which was never recorded.
    pair.json("build", *SPARK, code=2, V="2", CRASH_AFTER="alter view published.`one`")
    assert spark_server.sql(BOTH) == [(1, 1)]

    # Release 3 is recorded and not yet shown. It changes a table's columns, and adds a table.
    pair.edit("models/two.sql", " as v", " as v, 'new' as w")
    (pair.folder / "models/three.sql").write_text(MODEL)
    pair.json("build", *SPARK, code=2, V="3", CRASH_AFTER="insert into quality.releases")
    assert spark_server.sql(BOTH) == [(1, 1)]
    with pytest.raises(Exception, match="switching releases"):
        spark_server.sql("select * from published.three")

    # The pointer has moved and no view has been rewritten: `two` has the old columns, and will not show old rows.
    pair.json("build", *SPARK, code=2, V="3", CRASH_AFTER="alter view quality.live")
    assert spark_server.sql("select one.v, three.v from published.one as one, published.three as three") == [(3, 3)]
    with pytest.raises(Exception, match="switching releases"):
        spark_server.sql(BOTH)

    (pair.folder / "models/three.sql").unlink()
    pair.json("build", *SPARK, V="4", BATEIA_KEEP_RELEASES="1")
    assert spark_server.published() == [("one", '{"v":4}'), ("two", '{"v":4,"w":"new"}')]
    assert statuses() == ["published", "interrupted", "published", "published"]
    assert len(spark_server.sql("show schemas like 'release_*'")) == 1


def test_a_second_command_and_a_dead_server_are_clear_errors(shop):
    shop.env["SPARK_REMOTE"] = f"sc://127.0.0.1:{free_port()}/;user_id=hidden"
    error = shop.json("build", *SPARK, code=2)["error"]
    assert error.startswith("Cannot reach Spark at sc://127.0.0.1:")
    assert "hidden" not in error
    with (shop.folder / "bateia.spark/lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "Another bateia command" in shop.json("build", *SPARK, code=2, BATEIA_LOCK_WAIT="0")["error"]
