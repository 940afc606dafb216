"""`lookup` and `lookup_table` in an unrelated project, all in one dbt invocation."""

import json

import pytest

PROFILE = {"type": "duckdb", "path": "bateia.duckdb", "threads": 2, "plugins": [{"module": "bateia.plugin"}]}
SCHEMA = """
models:
  - name: priced
    columns:
      - name: currency
        data_tests:
          - bateia.relationship:
              arguments: {to: ref('rates'), field: currency, action: warn}
unit_tests:
  - name: takes_given_rates
    model: priced
    given:
      - {input: ref('sales'), rows: [{id: 1, currency: chf}]}
      - {input: ref('rates'), rows: [{currency: chf, rate: 9}]}
    expect: {rows: [{id: 1, rate: 9}]}
"""


def joined(rows, table):
    lookup = f"bateia.lookup({table!r}, key='k', on='t.x', fields=['v'], alias='l')"
    return "{{ config(materialized='table') }}" + f"select t.x, l.v from (values {rows}) as t(x) {{{{ {lookup} }}}}"


MODELS = {
    "rates": "select * from {{ bateia.lookup_table('rates') }}",
    "sales": "from (values (1, 'usd'), (2, 'usd'), (3, 'xxx'), (4, null)) as t(id, currency)",
    "priced": "select sales.*, rates.rate, rates.note from {{ ref('sales') }} as sales"
    " {{ bateia.lookup('rates', key='currency', on='sales.currency', fields=['rate', 'note']) }}",
    "unpinned": "select * from {{ bateia.lookup_table('absent') }}",
    "numbers": "from (values (1310::bigint, 'a'), (null, 'b'), (null, 'c')) as t(k, v)",
    "codes": "from (values ('01310', 'a'), ('1310', 'b')) as t(k, v)",
    "days": "select date '2018-03-04' as k, 'a' as v",
    "twice": "from (values (1, 'a'), (1, 'b')) as t(k, v)",
    "decimal_on_integer": joined("(1310.0), (1310.4), (null)", "numbers"),
    "text_on_integer": joined("('01310')", "numbers"),
    "integer_on_text": joined("(1310)", "codes"),
    "timestamp_on_date": joined("(timestamp '2018-03-04 10:00')", "days"),
    "on_repeated": joined("(1)", "twice"),
}


@pytest.fixture(scope="module")
def project(new_shop):
    shop = new_shop()
    files = {f"models/{name}.sql": sql for name, sql in MODELS.items()} | {
        "models/schema.yml": SCHEMA,
        "profiles.yml": json.dumps({"other": {"target": "dev", "outputs": {"dev": PROFILE}}}),
        "rates.csv": "currency,rate,note\nusd,5,it's {{ 1 + 1 }}\neur,6,\n",
    }
    shop.new_project(files)
    shop.env["BATEIA_LOOKUPS_DIR"] = "it's [a] rate=1 *"
    shop.json("table", "upload", "rates", "rates.csv", "--key", "currency")
    shop.json("deps", "update")
    shop.dbt("build")
    results = json.loads((shop.folder / "target/run_results.json").read_text())["results"]
    shop.results = {result["unique_id"].split(".")[-1]: result for result in results}
    return shop


def test_it_keeps_every_row_and_gives_null_on_a_miss(project):
    found = (5, "it's {{ 1 + 1 }}")
    expected = [(1, "usd", *found), (2, "usd", *found), (3, "xxx", None, None), (4, None, None, None)]
    assert project.sql("from priced order by id") == expected
    assert project.sql("select v from decimal_on_integer order by x") == [("a",), (None,), (None,)]


def test_a_rule_counts_the_misses(project):
    assert project.sql("select status, failed_rows from quality.checks where kind = 'relationship'") == [("warn", 1)]


def test_the_table_is_in_the_lineage_and_can_be_given_in_a_unit_test(project):
    manifest = json.loads((project.folder / "target/manifest.json").read_text())
    assert "model.other.rates" in manifest["parent_map"]["model.other.priced"]
    assert project.results["takes_given_rates"]["status"] == "pass"


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("text_on_integer", "The key k of the lookup table numbers is BIGINT, and t.x is VARCHAR."),
        ("integer_on_text", "The key k of the lookup table codes is VARCHAR, and t.x is INTEGER."),
        ("timestamp_on_date", "The key k of the lookup table days is DATE, and t.x is TIMESTAMP."),
        ("on_repeated", "The key k of the lookup table twice is repeated: 1"),
        ("unpinned", "The lookup table absent has no pin in"),
    ],
)
def test_what_could_miss_or_add_rows_unseen_is_an_error(project, model, message):
    assert project.results[model]["status"] == "error"
    assert message in project.results[model]["message"]
