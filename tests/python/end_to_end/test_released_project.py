"""A project and warehouse that the released bateia made: with its own macros, and then with today's."""

import shutil

import pytest

from harness import ROOT
from history_kit import answer
from released_kit import ANSWERS, RUNS, departures, unpack

pytestmark = pytest.mark.slow
OLD_TABLES = ("runs", "checks", "datasets", "nodes", "failures", "rejects", "releases")


def digests(record):
    return {data["name"]: (data["rows"], data["digest"]) for data in record["datasets"]}


def sink_format(shop):
    return shop.sql("select max(version) from quality.format")[0][0]


def upgrade(shop):
    shutil.rmtree(shop.folder / "vendor" / "bateia")
    shutil.copytree(ROOT / "macros", shop.folder / "vendor" / "bateia")


def test_the_old_macros_build_through_the_new_plugin(shop):
    unpack(shop)
    old, new = ANSWERS["build second"]["json"], shop.json("build", BATEIA_EXPORT_DIR="export")
    assert (new["status"], new["format"], sink_format(shop)) == ("published", 1, 1)
    assert digests(new) == digests(old)
    assert departures([check | {"run_id": new["run_id"]} for check in old["checks"]], new["checks"]) == []
    assert departures(old, new, values=False) == []
    assert answer(shop, "gate", "--max-changed-rows", "0")["status"] == "pass"
    assert shop.json("rollback", RUNS["first"]) == {"run_id": RUNS["first"], "replaced": new["run_id"]}


def test_validate_keeps_its_keys(shop):
    unpack(shop)
    rules = "columns: [{name: amount, data_tests: [{bateia.between: {arguments: {min: 0}}}]}]\n"
    (shop.folder / "rules.yml").write_text(rules)
    old = ANSWERS["validate data/orders.csv --rules rules.yml"]
    new = shop.json("validate", "data/orders.csv", "--rules", "rules.yml", code=old["code"])
    assert departures(old["json"], new, values=False) == []
