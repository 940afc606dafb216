"""A project and warehouse that the released bateia made: with its own macros, and then with today's."""

import shutil

import pytest

import crash_kit
from harness import ROOT
from history_kit import answer
from released_kit import ANSWERS, RUNS, departures, unpack

pytestmark = pytest.mark.slow
OLD_TABLES = ("runs", "checks", "datasets", "nodes", "failures", "rejects", "releases")
# A later build may prune an old release.
KEPT = {"releases": "event <> 'pruned'"}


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
    assert departures({"run_id": RUNS["first"], "replaced": new["run_id"]}, shop.json("rollback", RUNS["first"])) == []


def test_validate_keeps_its_keys(shop):
    unpack(shop)
    rules = "columns: [{name: amount, data_tests: [{bateia.between: {arguments: {min: 0}}}]}]\n"
    (shop.folder / "rules.yml").write_text(rules)
    old = ANSWERS["validate data/orders.csv --rules rules.yml"]
    new = shop.json("validate", "data/orders.csv", "--rules", "rules.yml", code=old["code"])
    assert departures(old["json"], new, values=False) == []


def old_records(shop, columns):
    ids = ", ".join(f"'{run_id}'" for run_id in RUNS.values())
    return {
        table: shop.sql(
            f"select {names} from quality.{table} where run_id in ({ids}) and {KEPT.get(table, 'true')} order by all"
        )
        for table, names in columns.items()
    }


def test_a_build_migrates_the_sink_even_after_a_kill_and_old_releases_can_be_rolled_back_to(shop):
    unpack(shop)
    columns = {t: ", ".join(f'"{row[0]}"' for row in shop.sql(f"describe quality.{t}")) for t in OLD_TABLES}
    records, live = old_records(shop, columns), shop.published()
    first = answer(shop, "show", "sales", "--run", RUNS["first"])
    upgrade(shop)
    (shop.folder / "dying.py").write_text(crash_kit.PLUGIN)
    shop.edit(
        "profiles.yml", "      plugins:\n", "      module_paths: ['.']\n      plugins:\n        - module: dying\n"
    )

    assert crash_kit.build_and_die(shop, "dbt", "", "alter table quality", "uncommitted").returncode == -9
    assert (sink_format(shop), old_records(shop, columns), shop.published()) == (1, records, live)
    assert departures(ANSWERS["runs"]["json"], answer(shop, "runs")) == []

    new = shop.json("build")
    assert (new["status"], new["format"], sink_format(shop)) == ("published", 1, 2)
    assert digests(new) == digests(ANSWERS["build second"]["json"])
    assert (old_records(shop, columns), shop.published()) == (records, live)
    for command in (f"diff {RUNS['first']} {RUNS['second']}", f"trace {RUNS['stopped']}"):
        old = ANSWERS[command]["json"]
        assert set(departures(old, answer(shop, *command.split()))) <= {".after.release is 'kept', not 'live'"}
    gated = answer(shop, "gate", "--max-changed-rows", "0", "--max-new-rejects", "0")
    assert (gated["diff"]["losses"], gated["diff"]["nondeterministic"]) == ([], [])

    assert departures({"run_id": RUNS["first"], "replaced": new["run_id"]}, shop.json("rollback", RUNS["first"])) == []
    assert answer(shop, "show", "published.sales") == first
