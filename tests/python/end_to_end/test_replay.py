"""Daily drops through incremental models and a snapshot, against a plain dbt that saw only the good days."""

import random
import shutil

import pytest

from lab import project, rule, run

pytestmark = pytest.mark.slow

DIES = """
import os
def model(dbt, session):
    dbt.ref("orders"), dbt.ref("items"), dbt.ref("payments"), dbt.ref("order_history")
    if os.environ.get("DIE"):
        os.kill(os.getpid(), 9)
    return session.sql("select 1 as one")
"""
MODELS = {
    "models/pub/orders.sql": "{{ config(materialized='incremental', incremental_strategy='merge',"
    " unique_key='order_id', on_schema_change='append_new_columns') }} select * from {{ source('raw', 'new_orders') }}",
    "models/items.sql": "{{ config(materialized='incremental', incremental_strategy='append') }}"
    " select * from {{ source('raw', 'new_items') }}",
    "models/pub/payments.sql": "{{ config(materialized='incremental', incremental_strategy='delete+insert',"
    " unique_key='order_id') }} select * from {{ source('raw', 'new_payments') }}",
    "models/pub/daily.sql": "select day, count(*) as items, sum(price) as amount from {{ ref('items') }} group by day",
    "snapshots/order_history.sql": "{% snapshot order_history %}{{ config(unique_key='order_id', strategy='timestamp',"
    " updated_at='updated_at', meta={'bateia_publish': true}) }} select order_id, status, updated_at"
    " from {{ source('raw', 'new_orders') }}{% endsnapshot %}",
    "models/dies.py": DIES,
}
SOURCES = ["new_orders", "new_items", "new_payments"]
PUBLISHED = ["orders", "payments", "daily", "order_history"]
MADE_UP = """
    create table all_orders as select 'o' || n as order_id, 'created' as status, n // 4 as day from range(400) as t (n);
    create table all_items as select order_id, (10 + day)::decimal(9, 2) as price, day from all_orders, range(2);
    create table all_payments as select order_id, (20 + 2 * day)::decimal(9, 2) as paid, day from all_orders
"""
REAL = """
    create table all_orders as
    select order_id, order_status as status, order_purchase_timestamp::date - date '2018-01-01' as day
    from '{0}/olist_orders_dataset.csv';
    create table all_items as select order_id, price::decimal(9, 2) as price, day
    from '{0}/olist_order_items_dataset.csv' join all_orders using (order_id);
    create table all_payments as select order_id, payment_value::decimal(9, 2) as paid, day
    from '{0}/olist_order_payments_dataset.csv' join all_orders using (order_id)
"""
EVENTS = ["bad", "kill", "trial", "empty", "correction", "rollback", "apart", "bad apart", "new column", "bad refresh"]


def drop(shop, day, event):
    """The sources hold one day alone. A correction also sends the first day's orders and payments again."""
    days = f"day in ({day}, 0)" if event == "correction" else f"day = {day}"
    status = "if(day = 0, 'corrected', status)" if event == "correction" else "status"
    extra = ", 'web' as channel" if event == "new column" else ""
    shop.write(f"""
        create or replace table new_orders as
        select order_id, {status} as status, timestamp '2018-01-01' + to_days({day}) as updated_at {extra}
        from all_orders where {days};
        create or replace table new_items as
        select order_id, price * {-1 if event.startswith("bad") else 1} as price, day from all_items where day = {day};
        create or replace table new_payments as
        select order_id, paid + {int(event == "correction")} as paid, day from all_payments where {days}""")


def replay(new_shop, data, events):
    shop = project(new_shop(), MODELS, {"daily": [rule("between", "amount", min=0)]}, SOURCES)
    control = project(new_shop(), MODELS, sources=SOURCES)
    shutil.rmtree(control.folder / "dbt_packages")
    (control.folder / "packages.yml").unlink()
    for each in (shop, control):
        each.write(data)

    # Both start as plain dbt, so that bateia is adopted with a history.
    drop(control, 0, "good")
    assert control.dbt("build").returncode == 0
    shutil.copy(control.warehouse, shop.warehouse)
    good_days = []
    for day, event in enumerate(["bad", "good", *events], start=1):
        drop(shop, day, event)
        if event == "kill":
            assert shop.dbt("build", DIE="1").returncode == -9
        elif event == "trial":
            assert run(shop, "build", no_publish=True)["cause"] == "trial"
        elif event == "empty":
            run(shop, "build", "--empty", "--exclude", "dies")
        elif event in ("bad", "bad refresh"):
            assert run(shop, "build", *(["--full-refresh"] * (event != "bad")), code=1)["status"] == "stopped"
        elif event.endswith("apart"):
            assert (run(shop, "snapshot")["status"], run(shop, "run")["status"]) == ("unpublished", "unpublished")
            ended = run(shop, "test", publish_built=True, code=int(event != "apart"))
            assert ended["status"] == ("published" if event == "apart" else "stopped"), ended["said"]
        else:
            assert run(shop, "build")["status"] == "published"

        if event == "rollback":
            assert shop.dbt("run-operation", "bateia.rollback").returncode == 0
        elif event in ("good", "correction", "apart", "new column"):
            drop(control, day, event)
            assert control.dbt("build").returncode == 0
            good_days.append(day)
        expected = {name: control.sql(f"from prod.{name} order by all") for name in PUBLISHED if good_days}
        assert shop.published() == expected, (day, event)
    assert [day for day, *_ in shop.published()["daily"]] == [0, *good_days]


def test_made_up_days(new_shop):
    replay(new_shop, MADE_UP, [*random.Random(3).sample(EVENTS, len(EVENTS)), "good"])


@pytest.mark.long
def test_a_month_of_the_real_orders(new_shop, real_data):
    events = [*EVENTS, *EVENTS, *["good"] * 10]
    replay(new_shop, REAL.format(real_data), [*random.Random(1).sample(events, len(events)), "good"])
