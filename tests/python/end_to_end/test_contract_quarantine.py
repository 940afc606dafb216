"""A source can set aside the rows that break its contract, where Olist stops."""

import json

FILES = {
    "profiles.yml": """
other: {target: dev, outputs: {dev: {type: duckdb, path: bateia.duckdb, plugins: [{module: bateia.plugin}]}}}
""",
    "macros/seed.sql": """
{% materialization seed, adapter='duckdb' %}{{ return(bateia.load_seed()) }}{% endmaterialization %}
""",
    "seeds/fees.csv": "id,fee\n",
    "data/fees.csv": "id,fee\n1,1.50\n2,free\n3,2\n4,3\n",
    "models/fees_tagged.sql": "{{ bateia.tag(ref('fees'), rules_of='stg_fees') }}",
    "models/stg_fees.sql": "{{ config(meta={'bateia_publish': true}) }} {{ bateia.kept(ref('fees_tagged')) }}",
    "models/fees.yml": """
seeds:
  - name: fees
    data_tests: [{bateia.contract: {arguments: {action: quarantine, fail_above: 25%}}}]
    columns: [{name: id, data_type: integer}, {name: fee, data_type: money}]
""",
}


def test_a_bad_value_is_set_aside_with_its_text_until_there_are_too_many(shop):
    shop.new_project(FILES)
    [check] = shop.json("build")["checks"]
    assert (check["status"], check["column_name"], check["failed_rows"]) == ("quarantine", "fee", 1)
    [(rules, line, row)] = shop.sql("select failed_rules, source_line, row_data from quality.rejects")
    assert (rules, line, json.loads(json.loads(row)["_bad_values"])) == ("contract", 3, {"fee": "free"})

    shop.edit("data/fees.csv", "4,3", "four,3")
    assert shop.json("build", code=1)["status"] == "stopped"
    assert shop.sql("select id from published.stg_fees order by id") == [(1,), (3,), (4,)]
