"""`gate` sees every change, and never judges an older run in place of a failed one."""

import pytest

from history_kit import answer, named, text

pytestmark = pytest.mark.slow
PROJECT = """
name: other
profile: other
flags: {send_anonymous_usage_stats: false}
models: {other: {+meta: {bateia_publish: true}}}
on-run-start: "select {{ var('hook', '1') }}"
"""
KEYED = "{{ config(meta={'bateia_key': '_id', 'bateia_amount': 'amount'}) }} "
# Each model before and after. The digest of the first four stays the same.
MODELS = {
    "typed": ("select 10.50::decimal(9, 2) as amount", "select 10.50::decimal(38, 2) as amount"),
    "tags": ("select ['a,b'] as tags", "select ['a', 'b'] as tags"),
    "swapped": tuple(f"{KEYED} from (values ('a', {a}), ('b', {b})) t(_id, amount)" for a, b in ((1, 900), (900, 1))),
    "undeclared": (f"{KEYED} select 'a' as _id, 100 as amount", "select 'a' as _id, 100 as amount"),
    "gone": (f"{KEYED} select 'a' as _id, 100 as amount", "select 'a' as _id, 1 as amount"),
    "moved": ("select ['a'] as tags, 2 as _source_line", "select ['a'] as tags, 3 as _source_line"),
    "keyed": ("select 1 as id, 'a' as name", "select 1 as id, 'b' as name"),
}
FILES = {
    "dbt_project.yml": PROJECT,
    "models/keyed.yml": "models: [{name: keyed, columns: [{name: id, data_tests: [unique]}]}]",
    "tests/on_demand.sql": "select 1 as one from {{ ref('keyed') }} where {{ var('fails', false) }}",
}


@pytest.fixture(scope="module")
def changed(new_shop):
    shop = new_shop()
    shop.new_project(FILES | {f"models/{name}.sql": sql[0] for name, sql in MODELS.items()})
    assert shop.dbt("build").returncode == 0
    for name, sql in MODELS.items():
        (shop.folder / "models" / f"{name}.sql").write_text(sql[1])
    assert shop.dbt("build", BATEIA_NO_PUBLISH="true").returncode == 0
    return shop


def test_types_lists_and_underscore_columns_count_and_line_numbers_do_not(changed):
    found = answer(changed, "gate", "--max-changed-rows", "0", code=1)
    assert [reason.partition(":")[0] for reason in found["reasons"]] == ["gone", "keyed", "swapped", "tags", "typed"]
    assert named(found["diff"]["tables"], "moved")["status"] == "same"
    assert named(found["diff"]["tables"], "keyed")["rows"][0]["key"] == {"id": "1"}


def test_money_that_is_no_longer_declared_fails_its_limit(changed):
    reasons = answer(changed, "gate", "--max-money-moved", "0", code=1)["reasons"]
    assert reasons == [
        "--max-money-moved cannot be checked on gone: its money in amount is no longer declared.",
        "gone.amount: 99 moved, of 100; --max-money-moved is 0.",
        "swapped.amount: 899 moved, of 901; --max-money-moved is 0.",
        "--max-money-moved cannot be checked on undeclared: its money in amount is no longer declared.",
    ]
    assert answer(changed, "gate")["status"] == "pass"


def test_a_later_run_that_failed_or_left_no_record_fails_the_gate(changed, shop):
    changed.copy_to(shop)
    trial = answer(shop, "gate", "--project-dir", shop.folder)["run_id"]
    assert shop.dbt("build", "--vars", "{hook: nope}").returncode != 0
    assert "nope" in text(shop, "gate", "--project-dir", shop.folder, code=1)
    assert answer(shop, "gate", trial, "--project-dir", shop.folder)["status"] == "pass"
    assert shop.dbt("test", "--vars", "{fails: true}").returncode == 1
    assert "(dbt test) did not pass" in answer(shop, "gate", "--project-dir", shop.folder, code=1)["reasons"][0]
