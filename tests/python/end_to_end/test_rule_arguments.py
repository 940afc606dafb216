"""A senseless declaration fails before any data is read, and says what would be right."""

import json
import sys

import pytest

BAD_ARGUMENTS = {
    "between: {arguments: {column_name: n, min_value: 1}}": 'unknown argument "min_value". Did you mean "min"?',
    "not_null: {arguments: {column_name: n, fail_abve: 1}}": 'Did you mean "fail_above"?',
    "not_null: {arguments: {column_name: n, action: quarantin}}": 'Did you mean "quarantine"?',
    "between: {arguments: {column_name: n, min: 2, max: 1}}": "min (2) is above max (1)",
    "between: {arguments: {column_name: n, min: cheap}}": '"cheap" is not a number',
    "not_null: {arguments: {column_name: n, fail_above: 120%}}": "fail_above must be a count",
    "not_null: {arguments: {column_name: n, warn_above: 5%, fail_above: 1%}}": "warn_above is above fail_above",
    "not_null: {arguments: {column_name: n}, config: {severity: warn}}": "dbt's severity does not apply",
    "one_of: {arguments: {column_name: n, values: []}}": "give values as a list",
    "row_count: {arguments: {min: 1, action: quarantine}}": 'unknown action "quarantine"',
    "relationship: {arguments: {column_name: n, to: other}}": "give to: ref(",
    "between: {arguments: {column_name: n, max: .inf}}": '"inf" cannot be a bound',
    "between: {arguments: {column_name: n, max: '{{ top() }}'}}": "use top, which has no value while dbt parses",
    "anomaly: {arguments: {time: n, measure: sum}}": "take a column as `of`",
    "anomaly: {arguments: {time: n, periods: 0}}": "periods must be a whole number",
    "not_null: {}": "declare it under a column",
}
GOOD = "not_null: {arguments: {column_name: n}}"
PARSE_EACH = """
import json, pathlib, sys
from dbt.cli.main import dbtRunner
errors = {}
for rule in sys.argv[1:]:
    pathlib.Path("models/rules.yml").write_text("models: [{name: numbers, data_tests: [{bateia.%s}]}]" % rule)
    errors[rule] = str(dbtRunner().invoke(["parse", "--log-level", "none", "--no-write-json"]).exception)
print(json.dumps(errors))
"""
BAD_PROJECT = """
models:
  - name: numbers
    config: {meta: {bateia_publsh: true}}
    data_tests:
      - bateia.betwen: {arguments: {column_name: n, min: 1}}
      - bateia.not_null: {arguments: {column_name: n, action: quarantine}}
      - bateia.length: {arguments: {column_name: n, min: 1}}
      - bateia.length: {arguments: {column_name: n, max: 9}}
  - name: child
    data_tests:
      - bateia.relationship: {arguments: {column_name: n, to: ref('numbers')}}
"""


@pytest.fixture(scope="module")
def parse_errors(new_shop):
    shop = new_shop()
    shop.new_project({"models/numbers.sql": "select 1 as n"})
    return json.loads(shop.run(sys.executable, "-c", PARSE_EACH, GOOD, *BAD_ARGUMENTS).stdout)


def test_a_good_rule_parses(parse_errors):
    assert parse_errors[GOOD] == "None"


@pytest.mark.parametrize("rule", BAD_ARGUMENTS)
def test_a_bad_argument_fails_at_parse(parse_errors, rule):
    assert BAD_ARGUMENTS[rule] in parse_errors[rule]


def test_faults_across_files_are_refused_together_before_any_model_runs(shop):
    shop.new_project(
        {
            "models/numbers.sql": "select 1 as n",
            "models/child_tagged.sql": "with t as (select 1 as n) {{ bateia.tag('t', rules_of='child') }}",
            "models/child.sql": "select * from {{ ref('child_tagged') }}",
            "models/rules.yml": BAD_PROJECT,
        }
    )
    error = shop.json("build", code=2)["error"]
    for expected in (
        'Did you mean "bateia_publish"?',
        'unknown rule "betwen". Did you mean "between"?',
        "The rule n_not_null on numbers needs a quarantine",
        "Two rules on numbers are called n_length",
        "-- depends_on: {{ ref('numbers') }}",
        "The whole SQL of child must be {{ bateia.kept(ref('child_tagged')) }}",
    ):
        assert expected in error
    assert shop.sql("select count(*) from information_schema.tables where table_schema = 'main'") == [(0,)]
