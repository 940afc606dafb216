"""Whole projects on PostgreSQL: Olist, proved against DuckDB, and one with history, quarantine and parts."""

import pytest

from harness import REVIEWS

pytestmark = pytest.mark.postgres

FILES = {
    "dbt_project.yml": """
name: other
profile: other
vars: {publish_parts: true, published_schema: live, keep_rows_days: 0}
""",
    "models/sources.yml": "sources: [{name: raw, tables: [{name: drops}]}]",
    "models/events.sql": """
{{ config(materialized='incremental', meta={'bateia_publish': true}) }}
select id, amount from {{ source('raw', 'drops') }}
""",
    "models/payments.sql": """
{{ config(materialized='guarded_table', meta={'bateia_publish': true, 'bateia_amount': 'amount'}) }}
select * from {{ ref('events') }}
""",
    "models/apart.sql": "{{ config(meta={'bateia_publish': true}) }} select {{ env_var('DAY') }} as day",
    "snapshots/latest.sql": """
{% snapshot latest %}
{{ config(unique_key='one', strategy='check', check_cols='all', meta={'bateia_publish': true}) }}
select 1 as one, max(id) as id from {{ ref('payments') }}
{% endsnapshot %}
""",
    "models/rules.yml": """
models:
  - name: payments
    data_tests:
      - bateia.reconcile: {arguments: {to: ref('events'), key: id, sums: [amount]}}
    columns:
      - name: id
        data_tests: [unique, {bateia.between: {arguments: {max: 99}}}]
      - name: amount
        data_tests:
          - bateia.between:
              arguments: {min: 0, action: quarantine, waive: [{key: {id: 3}, reason: A refund, until: 2999-01-01}]}
""",
}


def test_olist_is_the_same_as_on_duckdb_with_awkward_text_and_a_pinned_lookup(shop, postgres_server):
    postgres_server.new_database().serve(shop)
    shop.append(REVIEWS, f'{"f" * 32},{"e" * 32},5,"""a"", \\N","x\n\\.\n😀",2018-01-01,2018-01-02 00:00:00')
    (shop.folder / "names.csv").write_text("product_category_name,product_category_name_english\npc_gamer,it's games\n")
    assert (
        shop.bateia("table", "upload", "category_translation", "names.csv", "--key", "product_category_name").returncode
        == 0
    )
    assert shop.bateia("deps", "update", "category_translation", "--deps-file", "deps.yml").returncode == 0

    proof = shop.json("prove", "--engines", "duckdb,postgres", "--deps-file", "deps.yml")
    assert (proof["status"], len(proof["tables"])) == ("pass", 16)
    assert len(proof["checks"]) > 80
    assert shop.sql("select product_category_name_english from candidate.category_translation") == [("it's games",)]
    review = "select review_comment_title, review_comment_message from candidate.olist_order_reviews_dataset"
    assert shop.sql(f"{review} where review_id like 'ffff%'") == [('"a", \\N', "x\n\\.\n😀")]


def test_a_stopped_day_leaves_nothing_in_history_and_holds_back_only_its_part(shop, postgres_server):
    postgres_server.new_database().serve(shop, FILES)
    shop.sql("create schema raw; create table raw.drops (id int, amount numeric(9, 2))")

    def day(number, rows):
        shop.sql(f"truncate raw.drops; insert into raw.drops values {rows}")
        return shop.dbt("build", DAY=str(number))

    def ids(table):
        return [number for (number,) in shop.sql(f"select id from live.{table} order by 1")]

    first = day(1, "(1, 10), (2, -5)")
    assert first.returncode == 0, first.stdout
    assert (ids("events"), ids("payments"), ids("payments_rejected")) == ([1, 2], [1], [2])
    assert day(2, "(100, 1)").returncode == 1
    assert (ids("events"), shop.sql("select day from live.apart")) == ([1, 2], [(2,)])
    third = day(3, "(3, -7)")
    assert third.returncode == 0, third.stdout
    assert (ids("events"), ids("payments"), ids("latest")) == ([1, 2, 3], [1, 3], [1, 3])
    assert shop.sql("select row_key, amount::text from quality.rejects") == [("id=2", "-5.00")]
