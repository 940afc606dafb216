"""A waiver keeps one known-bad row, until its day."""

from datetime import date

import pytest
import yaml

from history_kit import answer, named, text

pytestmark = pytest.mark.slow
ODD = "it's {{ odd }}\\"
ITEMS = """
{{ config(materialized='guarded_table', meta={'bateia_publish': true, 'bateia_key': 'id'}) }}
select * from (values
    ('good', 1, 'x'), ('kept', -1, 'x'), ('ending', -2, 'x'), ('ended', -3, 'x'), ('twice', -4, null),
    ('it''s {' || '{ odd }}\\', -5, 'x'), ('long', 2, 'xxxx')
) as items(id, price, code)
"""


def waiver(key, until="2030-06-30", **more):
    return {"key": {"id": key}, "reason": "Agreed with sales", "until": until} | more


def write_rules(shop, price, length):
    columns = [
        {
            "name": "price",
            "data_tests": [{"bateia.between": {"arguments": {"min": 0, "action": "quarantine", "waive": price}}}],
        },
        {
            "name": "code",
            "data_tests": [
                {"bateia.not_null": {"arguments": {"action": "quarantine"}}},
                {"bateia.length": {"arguments": {"max": 1, "critical": True, "waive": length}}},
            ],
        },
    ]
    (shop.folder / "models/items.yml").write_text(yaml.safe_dump({"models": [{"name": "items", "columns": columns}]}))


PRICE = [
    *(waiver("kept", owner="ana"), waiver("ending", "2030-01-01"), waiver("ended", "2029-12-31")),
    *(waiver("good"), waiver("twice")),
]


@pytest.fixture(scope="module")
def waived(new_shop):
    shop = new_shop()
    shop.new_project({"models/items.sql": ITEMS})
    shop.env["BATEIA_CLOCK"] = "2030-01-01 23:59:59"
    write_rules(shop, PRICE, [waiver("long")])
    shop.first = shop.dbt("build")
    assert shop.first.returncode == 0, shop.first.stdout
    return shop


def test_a_waived_row_is_kept_tagged_and_counted_against_no_limit(waived):
    assert waived.sql("select id from published.items order by 1") == [("ending",), ("good",), ("kept",), ("long",)]
    assert dict(waived.sql("select id, _failed_rules from published.items_rejected")) == {
        "ended": ["price_between"],
        "twice": ["code_not_null"],
        ODD: ["price_between"],
    }
    assert waived.sql("select _warnings from items__tagged where id = 'kept'") == [(["price_between:waived"],)]
    checks = answer(waived, "trace")["checks"]
    assert [named(checks, rule, "rule")["failed_rows"] for rule in ("price_between", "code_length")] == [2, 0]


def test_each_waiver_is_on_record_and_those_that_need_attention_warn(waived):
    states = {each["key"]["id"]: (each["state"], each["rows"]) for each in answer(waived, "trace")["waivers"]}
    assert states == {
        **dict.fromkeys(("kept", "twice", "long"), ("active", 1)),
        **{"ending": ("ending", 1), "ended": ("expired", 1), "good": ("unused", 0)},
    }
    for words in ("id=ending ends on 2030-01-01", "id=ended ended on 2029-12-31", "id=good matches no row"):
        assert words in waived.first.stdout
    assert "id=kept" not in waived.first.stdout
    assert [(each["owner"], each["reason"]) for each in answer(waived, "explain", "kept")["waivers"]] == [
        ("ana", "Agreed with sales")
    ]


def test_the_lines_that_explain_prints_waive_the_row_and_a_waiver_ends(waived, shop):
    waived.copy_to(shop)
    printed = text(shop, "explain", ODD)
    (pasted,) = yaml.safe_load(printed[printed.index("  waive:") :])["waive"]
    write_rules(shop, [*PRICE, pasted], [waiver("long", pasted["until"])])
    assert shop.dbt("build", BATEIA_CLOCK=str(pasted["until"])).returncode == 0
    assert (ODD,) in shop.sql("select id from published.items")

    done = shop.dbt("build", BATEIA_CLOCK="2999-01-01")
    assert (done.returncode, "items code_length: 1 of 7 rows" in done.stdout) == (1, True)
    assert {"kind": "rule", "name": "items.code_length", "detail": "a waiver ended"} in answer(shop, "diff", "latest")[
        "causes"
    ]
    assert answer(shop, "explain", "long")["waivable"] == [
        {"table_name": "items", "rule": "code_length", "key": {"id": "long"}}
    ]


def test_a_waiver_that_is_not_whole_is_refused(waived, shop):
    waived.copy_to(shop)
    for message, given in {
        "each waiver needs a reason": {"key": {"id": "a"}, "until": date(2030, 1, 1)},
        "each waiver needs `until`": waiver("a", "2030-02-30"),
        'unknown column "di"': waiver("a", "2020-01-01") | {"key": {"di": "a"}},
    }.items():
        write_rules(shop, [given], [waiver("long")])
        done = shop.dbt("build")
        assert done.returncode != 0 and message in done.stdout, done.stdout
