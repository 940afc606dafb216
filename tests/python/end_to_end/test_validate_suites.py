"""`bateia validate` with a Great Expectations suite or a Lakehouse Engine ACON."""

import csv
import json

import pytest

from bateia import BateiaError
from bateia.authoring.validation.rule_files import read_rules

DATA = """\
id,n,m,word,rate,day,open,a\\b {{ c }}
1,0,0,{{ 7*7 }},1.5,2018-01-01,01/02/2018,x
2,5,5,ref('x'),2.25,2018-01-02,01/02/2018,x
3,10,,abc1,,2018-01-03,01/02/2018,y
4,,,it's \\d,,2018-01-04,01/02/2018,
4,,3,,,2018-01-05,01/02/2018,
"""
ODD = "a\\b {{ c }}"
IS_Y = {"type": "comparison", "column": {"name": ODD}, "operator": "==", "parameter": "y"}
# Each expectation, without its `expect_`; its arguments; its status; and the lines that break it.
CASES = [
    ("column_values_to_not_be_null", {"column": "n", "mostly": 0.6}, "pass", [5, 6]),
    ("column_values_to_not_be_null", {"column": "n", "mostly": 0.61}, "fail", [5, 6]),
    ("column_values_to_be_null", {"column": "rate"}, "fail", [2, 3]),
    ("column_values_to_be_unique", {"column": "id"}, "fail", [5, 6]),
    ("column_values_to_be_unique", {"column": "n"}, "pass", []),
    ("compound_columns_to_be_unique", {"column_list": ["id", "n"]}, "fail", [5, 6]),
    ("compound_columns_to_be_unique", {"column_list": ["rate", "n"]}, "pass", []),
    ("column_values_to_be_between", {"column": "n", "min_value": 0, "max_value": 10}, "pass", []),
    ("column_values_to_be_between", {"column": "n", "min_value": 0, "max_value": 10, "strict_min": True}, "fail", [2]),
    ("column_values_to_be_between", {"column": "n", "min_value": None, "max_value": 9, "mostly": 0.7}, "fail", [4]),
    ("column_values_to_be_between", {"column": "day", "max_value": "2018-01-05", "strict_max": True}, "fail", [6]),
    ("column_values_to_be_in_set", {"column": "word", "value_set": ["{{ 7*7 }}", "ref('x')", "it's \\d"]}, "fail", [4]),
    ("column_values_to_be_in_set", {"column": ODD, "value_set": ["x", None], "mostly": 0.6}, "pass", [4]),
    ("column_values_to_not_be_in_set", {"column": "word", "value_set": ["49", "{{ 7*7 }}"]}, "fail", [2]),
    ("column_values_to_match_regex", {"column": "word", "regex": r"\d"}, "fail", [3, 5]),
    ("column_values_to_match_regex", {"column": "word", "regex": "(?i)^A|}}$"}, "fail", [3, 5]),
    ("column_values_to_match_regex", {"column": "rate", "regex": r"^\d\.\d$"}, "fail", [3]),
    ("column_values_to_not_match_regex", {"column": "word", "regex": "'"}, "fail", [3, 5]),
    (
        "column_values_to_match_regex_list",
        {"column": "word", "regex_list": ["a", "1"], "match_on": "all"},
        "fail",
        [2, 3, 5],
    ),
    ("column_value_lengths_to_equal", {"column": "open", "value": 10}, "pass", []),
    ("column_pair_values_to_be_equal", {"column_A": "n", "column_B": "m"}, "fail", [4, 6]),
    (
        "column_pair_values_A_to_be_greater_than_B",
        {"column_A": "n", "column_B": "id", "ignore_row_if": "either_value_is_missing"},
        "fail",
        [2],
    ),
    ("column_values_to_not_be_null", {"column": "m", "row_condition": IS_Y}, "fail", [4]),
    ("column_values_to_not_be_null", {"column": "m", "row_condition": 'col("n") > 0'}, "fail", [4]),
    (
        "column_values_to_not_be_null",
        {"column": "m", "row_condition": "n != 10 & id > 1", "condition_parser": "pandas"},
        "fail",
        [5],
    ),
    (
        "column_values_to_not_be_null",
        {"column": "m", "row_condition": r'word = "it\'s \\d" AND n IS NULL'},
        "fail",
        [5],
    ),
    ("table_row_count_to_be_between", {"min_value": 5, "strict_min": True}, "fail", []),
    ("column_mean_to_be_between", {"column": "n", "min_value": 5, "max_value": 5}, "pass", []),
    ("column_unique_value_count_to_be_between", {"column": "id", "min_value": 5}, "fail", []),
    ("column_to_exist", {"column": "absent"}, "fail", []),
    ("column_values_to_be_of_type", {"column": "id", "type_": "IntegerType"}, "pass", []),
]


def read(tmp_path, document, name="data"):
    (tmp_path / "rules.json").write_text(json.dumps(document))
    return read_rules(tmp_path / "rules.json", name)


def tags(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def acon(*functions, **spec):
    return {"dq_specs": [{"dq_functions": [{"function": name, "args": args} for name, args in functions]} | spec]}


def test_expectations_mean_what_they_mean_in_great_expectations(shop):
    suite = {"name": "all", "expectations": [{"type": f"expect_{case[0]}", "kwargs": case[1]} for case in CASES]}
    names = [rule.name for rule in read(shop.folder, suite).rules]
    (shop.folder / "data.csv").write_text(DATA)
    result = shop.json("validate", "data.csv", "--rules", "rules.json", "--out", "out", code=1)

    statuses = {check["rule"]: check["status"] for check in result["checks"]}
    tagged = {int(row["_source_line"]): row["_warnings"].split(",") for row in tags(shop.folder / "out/tagged.csv")}
    found = [(name, statuses.get(name), [line for line in tagged if name in tagged[line]]) for name in names]
    assert found == [(name, *case[2:]) for name, case in zip(names, CASES, strict=True)], result["error"]


def test_both_versions_of_a_suite_give_the_same_rules(tmp_path):
    name, arguments = "expect_column_values_to_be_unique", {"column": "id", "mostly": 0.999}
    old = {"expectation_type": name, "kwargs": arguments | {"result_format": "BASIC"}, "meta": {}}
    new = {"type": name, "kwargs": arguments, "id": "1", "severity": "critical"}
    rules = read(tmp_path, {"expectation_suite_name": "s", "expectations": [old]}).rules
    assert rules == read(tmp_path, {"name": "s", "expectations": [new]}).rules
    assert rules[0].arguments == {"fail_above": "0.1%"}
    mild = read(tmp_path, {"expectations": [new | {"severity": "warning"}]}).rules[0]
    assert mild.arguments == {"action": "warn", "warn_above": "0.1%"}


def test_all_that_cannot_be_checked_is_refused_by_name(tmp_path):
    refused = {
        "expect_column_kl_divergence_to_be_less_than": ({"column": "a"}, "no such rule"),
        "expect_column_values_to_be_unique": ({"column": "a", "mostlly": 0.5}, 'Did you mean "mostly"'),
        "expect_column_values_to_be_between": ({"column": "a", "min_value": {"$PARAMETER": "x"}}, "is a parameter"),
        "expect_column_values_to_be_null": ({"column": "a", "row_condition": "a like 'x%'"}, "not understood"),
        "expect_column_values_to_be_in_set": ({"column": "a"}, "value_set is missing"),
        "expect_column_to_exist": ({"column": "a", "column_index": 0}, "column_index"),
        "expect_column_sum_to_be_between": ({"column": "a", "min_value": 0, "strict_min": True}, "strict_min"),
    }
    with pytest.raises(BateiaError) as error:
        read(tmp_path, {"expectations": [{"type": name, "kwargs": case[0]} for name, case in refused.items()]})
    for line, (name, (_, words)) in zip(str(error.value).splitlines()[1:], refused.items(), strict=True):
        assert name in line
        assert words in line


def test_an_acons_settings_follow_the_engine(tmp_path):
    unique = ("expect_column_values_to_be_unique", {"column": "id", "row_condition": "id > 1"})
    plain = read(tmp_path, acon(unique, bucket="b", result_sink_db_table="t") | {"input_specs": []})
    assert plain.settings["fail_on_error"]
    assert plain.rules[0].where is None
    assert [entry.split()[0] for entry in plain.ignored] == [
        "input_specs",
        "bucket",
        "result_sink_db_table",
        "row_condition",
    ]

    tagging = read(tmp_path, acon(unique, tag_source_data=True, unexpected_rows_pk=["id"], enable_row_condition=True))
    assert not tagging.settings["fail_on_error"]
    assert (tagging.meta, tagging.rules[0].where) == ({"bateia_key": ["id"]}, '"id" > 1')

    for spec, message in [
        ({"fail_on_eror": False}, 'Did you mean "fail_on_error"'),
        ({"max_percentage_failure": 20}, "a fraction"),
        ({"dq_db_table": "rules"}, "dq_db_table"),
    ]:
        with pytest.raises(BateiaError, match=message):
            read(tmp_path, acon(unique, **spec))


def test_too_many_failed_checks_stop_a_parquet_file_with_lists_and_zones(shop):
    functions = [
        ("expect_column_values_to_not_be_null", {"column": "tags"}),
        ("expect_column_values_to_be_between", {"column": "seen", "max_value": "2018-01-05"}),
    ]
    read(shop.folder, acon(*functions, fail_on_error=False, max_percentage_failure=0.49))
    rows = "from (values ([1], '2018-01-05 03:00+03'::timestamptz), (null, '2018-01-01 00:00+00')) as t(tags, seen)"
    shop.write(f"copy ({rows}) to '{shop.folder}/data.parquet'")
    done = shop.bateia("validate", "data.parquet", "--rules", "rules.json", TZ="UTC")
    assert done.returncode == 1, done.stderr
    assert "1 of 2 checks failed (50%), above max_failed_checks of 49%" in done.stdout


def test_cricket(outside_data, shop):
    data, rules = outside_data / "cricket/icc_wc_23_bowl.csv", outside_data / "cricket/acon.json"
    checks = shop.json("validate", data, "--rules", rules, "--out", "out")["checks"]
    assert sorted(check["status"] for check in checks) == ["fail", *["pass"] * 4]
    [failed] = [check for check in checks if check["status"] == "fail"]
    assert (failed["column_name"], failed["failed_rows"], failed["total_rows"]) == ("maidens", 19, 574)
    kept = tags(shop.folder / "out/kept.csv")
    assert [bool(row["_warnings"]) for row in kept] == [row["maidens"] not in ("0", "1") for row in tags(data)]

    (shop.folder / "changed.csv").write_text(data.read_text().replace("Sri Lanka", "Atlantis", 1))
    assert shop.json("validate", "changed.csv", "--rules", rules, code=1)["status"] == "fail"
