"""The sample in seeds/ is the generator's output, and holds the cases that the other tests rely on."""

import codecs
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

from generate_sample import FILES, generate

ROOT = Path(__file__).parents[3]
SEEDS = ROOT / "seeds"

# Each of these is one row, whatever the size of the sample.
PLANTS = {
    "free item": "items where price::decimal(18,2) < 0.01",
    "free item beside another": "items a join items b using (order_id) where a.price = '0.00' and b.price <> '0.00'",
    "unknown payment type": "payments where payment_type not in ('credit_card', 'boleto', 'voucher', 'debit_card')",
    "pix": "payments where payment_type = 'pix'",
    "score out of range": "reviews where review_score::int not between 1 and 5",
    "score of 7": "reviews where review_score = '7'",
    "delivery before purchase": "orders where order_delivered_customer_date < order_purchase_timestamp",
    "no items": "orders anti join items using (order_id)",
    "paid, canceled, no items": "orders join payments using (order_id) anti join items using (order_id)"
    " where order_status = 'canceled' and payment_value = '45.90'",
    "instalment interest": "(select order_id, sum(price::decimal(18,2) + freight_value::decimal(18,2)) due"
    " from items group by 1) join payments using (order_id) where payment_value::decimal(18,2) > due",
    "reviewed twice": "(select 1 from reviews group by order_id having count(*) = 2)",
    "two payments": "(select 1 from payments group by order_id having count(*) = 2)",
    "multi-line comment": """reviews where review_comment_message like '%"%' || chr(10) || '%'""",
    "late": "orders where order_delivered_customer_date::date > order_estimated_delivery_date::date",
    "canceled with items": "orders semi join items using (order_id) where order_status = 'canceled'",
    "unavailable with items": "orders semi join items using (order_id) where order_status = 'unavailable'",
    "outside Brazil": "geolocation where geolocation_lat::double not between -33.75 and 5.27"
    " or geolocation_lng::double not between -73.99 and -34.79",
    "zip without a point": "customers anti join geolocation on customer_zip_code_prefix = geolocation_zip_code_prefix",
    "untranslated": "products semi join items using (product_id) anti join translation using (product_category_name)"
    " where product_category_name is not null",
    "empty category": "products semi join items using (product_id) where product_category_name is null",
}
AT_LEAST_ONCE = {
    "two sellers": "(select 1 from items group by order_id having count(distinct seller_id) = 2)",
    "leading zero": "customers where customer_zip_code_prefix like '0____'",
    "undelivered": "orders where order_status = 'shipped' and order_delivered_customer_date is null",
    "repeated point": "(select 1 from geolocation group by geolocation_lat, geolocation_lng having count(*) > 1)",
}
NEVER = {
    "no payment": "orders anti join payments using (order_id)",
    "unknown product": "items anti join products using (product_id)",
    "unknown seller": "items anti join sellers using (seller_id)",
    "unknown customer": "orders anti join customers using (customer_id)",
}


def tables(folder):
    con = duckdb.connect()
    for name in FILES:
        short = name.removesuffix("_dataset").rsplit("_", 1)[1]
        con.read_csv(str(folder / f"{name}.csv"), all_varchar=True, header=True, quotechar='"').to_table(short)
    return con


def counts(con, cases):
    return {case: con.execute(f"select count(*) from {rows}").fetchone()[0] for case, rows in cases.items()}


def test_seeds_are_the_default_output(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/generate_sample.py", tmp_path], check=True)
    written = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    assert written == {file.name: file.read_bytes() for file in SEEDS.glob("olist_*.csv")} | {
        "product_category_name_translation.csv": (SEEDS / "product_category_name_translation.csv").read_bytes()
    }
    assert written["product_category_name_translation.csv"].startswith(codecs.BOM_UTF8)
    assert b",2018-02-18 10:59:08," in written["olist_orders_dataset.csv"].splitlines()[1]


@pytest.mark.parametrize(("orders", "seed"), [(60, 2018), (60, 1), (1000, 2)])
def test_every_case_is_planted(tmp_path, orders, seed):
    generate(tmp_path, orders, seed)
    con = tables(tmp_path)
    assert counts(con, PLANTS) == dict.fromkeys(PLANTS, 1)
    assert counts(con, NEVER) == dict.fromkeys(NEVER, 0)
    assert [case for case, rows in counts(con, AT_LEAST_ONCE).items() if not rows] == []
    months = dict(
        con.execute("select order_purchase_timestamp[:7], count(distinct order_id) from orders group by 1").fetchall()
    )
    assert sorted(months) == [f"2018-0{month}" for month in range(1, 7)]
    assert sum(months.values()) == orders
    assert months["2018-03"] > orders / 3
    (paid,) = con.execute("select sum(payment_value::decimal(18,2)) from payments").fetchone()
    assert Decimal("62.30") + Decimal("71.70") < paid * Decimal("0.025")


def test_another_seed_gives_other_data(tmp_path):
    generate(tmp_path, seed=1)
    assert (tmp_path / "olist_orders_dataset.csv").read_bytes() != (SEEDS / "olist_orders_dataset.csv").read_bytes()
