"""The real Olist data and Ubunye's tutorial sample, against answers worked out elsewhere."""

import shutil
import sys

import pytest

from harness import ITEMS, PAYMENTS


def assert_no_difference(shop, outside_data, name):
    done = shop.run(sys.executable, outside_data.parent / "tools" / "compare.py", shop.warehouse, name)
    assert done.returncode == 0, done.stdout + done.stderr


def figures(shop, *queries):
    return [str(shop.sql(f"use published; select {query}")[0][0]) for query in queries]


def test_the_tutorial_sample(shop, outside_data):
    record = shop.json("build", "--data-dir", outside_data / "tutorial-sample")
    assert_no_difference(shop, outside_data, "tutorial-sample")
    assert figures(
        shop,
        "list(_source_line) from order_items_rejected",
        "list(_source_line) from payments_rejected",
        "list(_source_line) from reviews_rejected",
        "count(*) from orders_fact_rejected",
        "sum(payment_value) from stg_payments",
        "sum(gmv) from seller_monthly",
    ) == ["[11]", "[14]", "[10]", "1", "7411.88", "6395.05"]
    [gap] = [check for check in record["checks"] if check["rule"] == "payment_gap_between"]
    assert (gap["failed_rows"], gap["total_rows"]) == (4, 60)


@pytest.mark.slow
def test_the_real_data_whole_and_then_cut_off(shop, outside_data, real_data):
    done = shop.dbt("build", BATEIA_DATA_DIR=str(real_data))
    assert done.returncode == 0, done.stdout
    assert_no_difference(shop, outside_data, "real")
    inputs = shop.sql("select rows from quality.datasets where role = 'input' order by name")
    assert [rows for (rows,) in inputs] == [99441, 1000163, 112650, 103886, 99224, 99441, 32951, 3095, 71]
    assert figures(
        shop,
        "count(*) from quality.rejects",
        "failed_rows from quality.checks where rule = 'payment_gap_between'",
        "count(*) from orders_fact where 'payment_gap_between' in _warnings",
        "sum(payments_total) from orders_fact",
        "sum(freight) from orders_fact",
        "sum(amount) from ledger where source = 'order_items' and outcome = 'counted'",
        "sum(amount) from ledger where source = 'order_items' and reason = 'canceled'",
        "sum(amount) from ledger where source = 'order_items' and reason = 'unavailable'",
        "sum(gmv) from category_monthly where category = 'pc_gamer'",
        "sum(gmv) from category_monthly where category = 'computers'",
    ) == [
        "0",
        "1022",
        "1022",
        "16008872.12",
        "2251909.54",
        "13494400.74",
        "95235.27",
        "2007.69",
        "1306.95",
        "222963.13",
    ]

    shutil.copytree(real_data, shop.data, dirs_exist_ok=True)
    for file in (ITEMS, PAYMENTS):
        lines = (shop.data / file).read_bytes().splitlines(keepends=True)
        (shop.data / file).write_bytes(b"".join(lines[: len(lines) * 98 // 100]))
    record = shop.json("build", code=1)
    assert [check["rule"] for check in record["checks"] if check["status"] == "fail"] == ["has_items", "has_payments"]
    assert_no_difference(shop, outside_data, "real")
