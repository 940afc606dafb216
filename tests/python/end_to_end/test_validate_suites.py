"""`bateia validate` with a Great Expectations suite or a Lakehouse Engine ACON."""

import csv
import hashlib
import json

import duckdb
import pytest

from gx_kit import check_names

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
    ("column_values_to_be_increasing", {"column": "m"}, "fail", [6]),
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


def save(folder, document):
    (folder / "rules.json").write_text(json.dumps(document))


def tags(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def acon(*functions, **spec):
    return {"dq_specs": [{"dq_functions": [{"function": name, "args": args} for name, args in functions]} | spec]}


def test_expectations_mean_what_they_mean_in_great_expectations(shop):
    suite = {"name": "all", "expectations": [{"type": f"expect_{case[0]}", "kwargs": case[1]} for case in CASES]}
    save(shop.folder, suite)
    (shop.folder / "data.csv").write_text(DATA)
    names = check_names(shop.folder / "data.csv", suite["expectations"])
    result = shop.json("validate", "data.csv", "--rules", "rules.json", "--out", "out", code=1)

    statuses = {check["rule"]: check["status"] for check in result["checks"]}
    tagged = {int(row["_source_line"]): row["_warnings"].split(",") for row in tags(shop.folder / "out/tagged.csv")}
    found = [(name, statuses.get(name), [line for line in tagged if name in tagged[line]]) for name in names]
    assert found == [(name, *case[2:]) for name, case in zip(names, CASES, strict=True)], result["error"]
    with duckdb.connect(shop.folder / "out/bateia.duckdb", read_only=True) as con:
        read = con.execute("select name, rows, checksum from quality.datasets where role = 'input'").fetchall()
    assert read == [("data_file", 5, hashlib.sha256(DATA.encode()).hexdigest())]


def test_too_many_failed_checks_stop_a_parquet_file_with_lists_and_zones(shop):
    functions = [
        ("expect_column_values_to_not_be_null", {"column": "tags"}),
        ("expect_column_values_to_be_between", {"column": "seen", "max_value": "2018-01-05"}),
    ]
    save(shop.folder, acon(*functions, fail_on_error=False, max_percentage_failure=0.49))
    rows = "from (values ([1], '2018-01-05 03:00+03'::timestamptz), (null, '2018-01-01 00:00+00')) as t(tags, seen)"
    shop.write(f"copy ({rows}) to '{shop.folder}/data.parquet'")
    done = shop.bateia("validate", "data.parquet", "--rules", "rules.json", TZ="UTC")
    assert done.returncode == 1, done.stderr
    assert "1 of 2 checks failed (50%), above max_failed_checks of 49%" in done.stdout


@pytest.mark.slow
def test_an_acon_with_a_file_of_rules_judges_a_table(shop):
    shop.write("create table sales as from (values (1, 0.01, ['old']), (2, 0.02, [])) as t(id, cents, _warnings)")
    (shop.folder / "rules.csv").write_text(
        "dq_tech_function|execution_point|table|arguments\n"
        'expect_column_values_to_be_between|at_rest|sales|{"column": "cents", "min_value": 0.01, "max_value": 0.01}\n'
        'expect_column_median_to_be_between|at_rest|sales|{"column": "cents", "min_value": 0.015, "max_value": 0.015}\n'
        'expect_table_column_count_to_equal|at_rest|sales|{"value": 3}\n'
    )
    spec = {"dq_type": "prisma", "dq_db_table": "x", "dq_table_table_filter": "sales", "unexpected_rows_pk": ["id"]}
    save(shop.folder, {"dq_spec": spec})
    places = ("--warehouse", shop.warehouse, "--out", "out")
    checks = shop.json("validate", "sales", "--rules", "rules.json", "--dq-table", "rules.csv", *places)["checks"]
    assert [(check["rule"], "id=2" in check["detail"]) for check in checks if check["status"] != "pass"] == [
        ("cents_between", True)
    ]
    assert [list(row.values()) for row in tags(shop.folder / "out/kept.csv")] == [
        ["1", "0.01", ""],
        ["2", "0.02", "cents_between"],
    ]


@pytest.mark.slow
def test_a_file_with_no_rows_meets_a_row_count_of_0(shop):
    save(shop.folder, {"expectations": [{"type": "expect_table_row_count_to_equal", "kwargs": {"value": 0}}]})
    (shop.folder / "data.csv").write_text("a;b\n")
    result = shop.json("validate", "data.csv", "--rules", "rules.json")
    assert (result["status"], result["adapted"]) == ("pass", ["semicolon separator"])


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
