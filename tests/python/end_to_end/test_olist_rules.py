"""Every Olist row rule, on made-up files in which each row is there to pass or to break something."""

import pytest

from harness import ITEMS, ORDERS, PAYMENTS, REVIEWS

DAY, LATER = "2018-03-01 10:00:00", "2018-03-05 10:00:00"
FACT = "orders_fact."

# For each file, its rows and the rules that each breaks. Rules of the fact table are traced to the orders file.
CASES = {
    ORDERS: [
        (f"good,c1,delivered,{DAY},,,{DAY},{LATER}", ""),
        (f"twice,c1,created,{DAY},,,,", f"order_id_unique {FACT}order_id_unique"),
        (f" TWICE ,c1,created,{DAY},,,,", f"order_id_unique {FACT}order_id_unique"),
        (f"NA,c1,created,{DAY},,,,", "order_id_not_null"),
        ("undated,c1,created,,,,,", "order_purchase_timestamp_not_null"),
        (f"stranger,c9,canceled,{DAY},,,,", f"{FACT}customer_unique_id_not_null"),
        (f"blank,c1,\\N,{DAY},,,,", f"{FACT}order_status_not_null"),
        (f"odd,c1,lost,{DAY},,,,", f"{FACT}order_status_one_of {FACT}has_items {FACT}has_payments"),
        (f"early,c1,unavailable,{LATER},,,{DAY},", f"{FACT}delivery_days_between"),
        (f"over,c1,shipped,{DAY},,,,", f"{FACT}payment_gap_between {FACT}has_items"),
        (f"under,c1,shipped,{DAY},,,,", f"{FACT}payment_gap_between {FACT}has_payments"),
        (f"rejects,c1,shipped,{DAY},,,,", ""),
        (f"mixed,c1,created,{DAY},,,,", ""),
    ],
    ITEMS: [
        ("good,1,p1,s1,,0.01,0", ""),
        ("good,2,p1,s1,,100000,0", ""),
        ("under,1,p1,s1,,1.01,0", ""),
        ("rejects,1,p1,s1,,0,1", "price_between"),
        ("rejects,2,p1,s1,,100000.01,1", "price_between"),
        ("rejects,3,p1,s1,,,1", "price_not_null"),
        ("rejects,4,p1,s1,,1,-0.01", "freight_value_between"),
        ("rejects,5,p1,s1,,1,", "freight_value_not_null"),
        ("unknown,1,p1,s1,,1,1", "order_id_relationship"),
        (",1,p1,s1,,1,1", "order_id_relationship"),
        ("mixed,1,p9,s1,,0.25,0", "product_id_relationship"),
        ("mixed,2,p1,s9,,0.25,0", "seller_id_relationship"),
        ("mixed,3,p1,s1,,0.50,0", "order_id_order_item_id_unique"),
        ("mixed,3,p1,s1,,0,0", "order_id_order_item_id_unique price_between"),
    ],
    PAYMENTS: [
        ("good,1,Voucher,1,100000", ""),
        ("over,1,boleto,1,1.01", ""),
        ("rejects,1,pix,1,1", "payment_type_one_of"),
        ("rejects,2,,1,1", "payment_type_not_null"),
        ("rejects,3,boleto,1,-0.01", "payment_value_between"),
        ("rejects,4,boleto,1,100000.01", "payment_value_between"),
        ("rejects,5,boleto,1,", "payment_value_not_null"),
        ("unknown,1,boleto,1,1", "order_id_relationship"),
        ("mixed,1,not_defined,1,0", "order_id_payment_sequential_unique"),
        ("mixed,1,debit_card,1,0", "order_id_payment_sequential_unique"),
    ],
    REVIEWS: [
        ("r1,good,1,,,,", ""),
        ("r1,over,5,,,,", ""),
        ("r2,good,0,,,,", "review_score_between"),
        ("r3,good,6,,,,", "review_score_between"),
        ("r4,good,,,,,", "review_score_not_null"),
        ("r5,unknown,3,,,,", "order_id_relationship"),
        ("r6,good,3,,,,", "review_id_order_id_unique"),
        ("r6,good,4,,,,", "review_id_order_id_unique"),
    ],
    "olist_customers_dataset.csv": [
        ("c1,u1,1310,x,sp", ""),
        ("c2,u1,123456,x,SP", "customer_id_unique"),
        ("c2,u2,01310,x,SP", "customer_id_unique"),
        (",u3,01310,x,SP", "customer_id_not_null"),
    ],
    "olist_sellers_dataset.csv": [
        ("s1,1310,x,SP", ""),
        ("s2,1310,x,SP", "seller_id_unique"),
        ("s2,1310,x,SP", "seller_id_unique"),
        (",1310,x,SP", "seller_id_not_null"),
    ],
    "olist_products_dataset.csv": [
        ("p1,Livros,,,,,,,", ""),
        ("p2,novo,,,,,,,", "product_id_unique"),
        ("p2,,,,,,,,", "product_id_unique"),
        (",livros,,,,,,,", "product_id_not_null"),
    ],
    "product_category_name_translation.csv": [
        ("livros,books", ""),
        ("JOGOS,games", "product_category_name_unique"),
        (",nothing", "product_category_name_not_null"),
    ],
    "olist_geolocation_dataset.csv": [
        (row, "")
        for row in ("01310,-23,-46,,", "1310,-23.0,-46,,", "1310,-23.000001,-47,,", "1310,5.28,-46,,", "9,40,3,,")
    ],
}
# Only a fault in a model can break these, so the test plants one in each table. A repeated translation is planted
# too, since a model that looks it up would refuse to build.
MODEL_FAULTS = """
    insert into candidate.category_translation
        from candidate.category_translation where product_category_name = 'jogos';
    insert into candidate.zip_locations values ('123456', 0, 0), ('123456', 0, 0);
    insert into candidate.stg_geolocation from candidate.stg_geolocation;
    insert into candidate.seller_monthly by name
        select * replace (-0.01 as gmv, 1.000001 as on_time_rate) from candidate.seller_monthly where seller_id = 's1';
    insert into candidate.category_monthly by name
        select * replace (-0.01 as gmv) from candidate.category_monthly where category = 'books';
"""
CAUGHT_IN_MODELS = {
    ("zip_locations", "zip_code_prefix_unique"): 2,
    ("zip_locations", "zip_code_prefix_matches"): 2,
    ("stg_geolocation", "zip_code_prefix_unique"): 2,
    ("seller_monthly", "seller_id_purchase_year_purchase_month_unique"): 2,
    ("seller_monthly", "gmv_between"): 1,
    ("seller_monthly", "on_time_rate_between"): 1,
    ("category_monthly", "category_purchase_year_purchase_month_unique"): 2,
    ("category_monthly", "gmv_between"): 1,
}


@pytest.fixture(scope="module")
def tested(new_shop):
    """Built without tests and then tested, so that no failure hides a later one."""
    shop = new_shop()
    for file, rows in CASES.items():
        header = (shop.data / file).read_text().splitlines()[0]
        (shop.data / file).write_text("\n".join([header, *(row for row, _ in rows)]) + "\n")
    built = shop.dbt("build", "--resource-type", "seed", "--resource-type", "model")
    assert (built.returncode, shop.published()) == (0, {}), built.stdout
    shop.write(MODEL_FAULTS)
    assert shop.dbt("test", "--exclude-resource-type", "unit_test").returncode == 1
    return shop


@pytest.mark.parametrize("file", CASES)
def test_each_row_breaks_exactly_its_rules(tested, file):
    caught = tested.sql(
        f"""select source_line, if(table_name = 'orders_fact', '{FACT}', '') || rule
        from quality.failures where source_file = '{file}'"""
    )
    assert set(caught) == {(line, rule) for line, (_, rules) in enumerate(CASES[file], 2) for rule in rules.split()}


def test_every_row_rule_is_shown_to_fail(tested):
    row_kinds = "('not_null', 'unique', 'between', 'one_of', 'matches', 'relationship')"
    found = tested.sql(f"select table_name, rule, failed_rows from quality.checks where kind in {row_kinds}")
    counts = {(table, rule): failed for table, rule, failed in found}
    assert [check for check, failed in counts.items() if not failed] == []
    assert {check: counts[check] for check in CAUGHT_IN_MODELS} == CAUGHT_IN_MODELS


def test_caps_and_reconciliations_see_the_damage(tested):
    found = dict(tested.sql("select table_name || ' ' || rule, status from quality.checks"))
    for table in ("stg_order_items", "stg_payments", "stg_reviews", "orders_fact"):
        assert found[f"{table} max_quarantine_rate"] == "fail"
    assert found["stg_payments max_quarantine_rate_amount"] == "warn"
    assert found["stg_payments payment_value_sum_from_olist_order_payments_dataset"] == "pass"
    for check in ("seller_monthly gmv_sum_from_orders_fact", "stg_geolocation points_sum_from_zip_points"):
        assert found[check] == "fail"
    assert found["ledger ledger_accounts_for_everything"] == "fail"


def test_cleaning(tested):
    points = tested.sql(
        "select zip_code_prefix, lat::text, lng::text, points, duplicates, outside from candidate.zip_points"
    )
    assert sorted(points) == [("00009", None, None, 0, 0, 1), ("01310", "-23.000001", "-46.500000", 2, 1, 1)]
    customers = "select customer_zip_code_prefix, customer_state, customer_lng::text from candidate.stg_customers"
    assert tested.sql(f"{customers} order by _source_line limit 2") == [
        ("01310", "SP", "-46.500000"),
        ("123456", "SP", None),
    ]
    products = tested.sql(
        "select category, category_translated, category_pt from candidate.stg_products order by _source_line"
    )
    assert products[:3] == [("books", True, "livros"), ("novo", False, "novo"), ("unknown", False, None)]
    rejects = "select items, items_price::text, review_score, items_set_aside::text, payments_set_aside::text"
    assert tested.sql(f"{rejects} from candidate.orders_fact where order_id = 'rejects'") == [
        (0, "0.00", None, "100005.00", "100002.00")
    ]
