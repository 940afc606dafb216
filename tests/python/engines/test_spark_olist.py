"""The Olist project on Spark: the proof, both breakages, and a cent that only one engine has."""

import shutil

import pytest

from harness import ORDERS

pytestmark = pytest.mark.spark
FACT_MODEL = "models/marts/orders_fact_tagged.sql"


@pytest.fixture(scope="module")
def live(new_shop, spark_server):
    """A shop whose sample is published on the server, and the rows that a reader sees there."""
    shop = spark_server.serve(new_shop())
    shop.record = shop.json("build", "--engine", "spark")
    shop.rows = spark_server.published()
    assert len(shop.rows) == sum(data["rows"] for data in shop.record["datasets"] if data["role"] == "output") > 400
    return shop


@pytest.fixture
def next_shop(shop, live):
    """Fresh files to break, with the published tables of `live` on the server."""
    shop.env = shop.env | {"SPARK_REMOTE": live.env["SPARK_REMOTE"]}
    return shop


def stops_as_on_duckdb(shop, live, spark_server):
    on_duckdb, on_spark = shop.json("build", code=1), shop.json("build", "--engine", "spark", code=1)
    assert (on_spark["engine"], on_spark["status"], on_spark["error"]) == ("spark", "stopped", on_duckdb["error"])
    assert spark_server.published() == live.rows
    return on_spark["error"]


def test_the_sample_is_proved_equal_on_local_spark_with_no_set_up(shop):
    killed_write = shop.folder / "bateia.spark/tables/candidate.db/stg_orders/_temporary"
    killed_write.mkdir(parents=True)
    proof = shop.json("prove", "--engines", "duckdb,spark")
    assert [(run["engine"], run["status"]) for run in proof["runs"]] == [
        ("duckdb", "unpublished"),
        ("spark", "unpublished"),
    ]
    assert (proof["status"], len(proof["tables"]), proof["notes"]) == ("pass", 16, [])
    assert len(proof["checks"]) > 80


def test_the_commands_that_read_work_on_its_records(live):
    run_id, spark = live.record["run_id"], ("--engine", "spark")
    assert live.json("trace", "live", *spark)["run_id"] == run_id
    assert run_id[:8] in live.bateia("runs", *spark).stdout
    assert "62.30" in live.bateia("query", "select payment_value from payments_rejected", *spark).stdout
    assert live.json("export", "out", *spark)["run_id"] == run_id
    live.json("report", *spark)
    assert run_id[:8] in (live.folder / "report.html").read_text()
    assert not live.warehouse.exists()


def test_a_bad_date_stops_the_build(next_shop, live, spark_server):
    next_shop.edit(f"data/{ORDERS}", "2018-02-18 10:59:08", "18/02/2018 10:59")
    assert '"18/02/2018 10:59" on line 2' in stops_as_on_duckdb(next_shop, live, spark_server)


def test_an_inner_join_stops_the_build(next_shop, live, spark_server):
    next_shop.copy_project()
    next_shop.edit(FACT_MODEL, "left join items", "inner join items")
    next_shop.edit("data/olist_sellers_dataset.csv", ",SP", ",RJ")
    assert "rows_from_orders: 60 read, 59 arrived" in stops_as_on_duckdb(next_shop, live, spark_server)
    assert "62.30" in next_shop.bateia("show", "payments_rejected", "--engine", "spark").stdout


def test_a_cent_on_one_engine_fails_the_proof_and_pinned_lookups_do_not(next_shop):
    shop = next_shop
    shop.copy_project()
    shutil.copy(shop.data / "product_category_name_translation.csv", shop.folder / "names.csv")
    with (shop.folder / "names.csv").open("a") as names:
        names.write("jogos_de_tabuleiro,toys\n")
    shop.json("table", "upload", "category_translation", "names.csv", "--key", "product_category_name")
    shop.json("deps", "update")
    cent = "{{ \"+ case when rejected_payments.amount > 0 then 0.01 else 0 end\" if target.type == 'spark' }}"
    shop.edit(FACT_MODEL, "coalesce(rejected_payments.amount, 0)", f"coalesce(rejected_payments.amount, 0) {cent}")
    (shop.folder / "models/marts/unit_tests.yml").unlink()

    proof = shop.json("prove", code=1)
    [failed] = [verdict for verdict in proof["tables"] + proof["checks"] if verdict["status"] == "fail"]
    assert failed["name"] == "orders_fact"
    rows = [(row["_only_in"], row["payments_set_aside"]) for row in failed["rows"]]
    assert rows == [("duckdb", "62.30"), ("spark", "62.31")]
    assert "toys" in shop.bateia("show", "stg_products", "--engine", "spark").stdout
