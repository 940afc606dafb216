"""Diffs, pruning, rollback and export in an unrelated project, over three releases and a trial."""

import copy
import csv
import json
import shutil

import duckdb
import pytest

from history_kit import answer, named, text

FILES = {
    "profiles.yml": """
other:
  target: dev
  outputs:
    dev: {type: duckdb, path: bateia.duckdb, plugins: [{module: bateia.plugin}]}
""",
    "models/sales_tagged.sql": """
{{ config(materialized='table') }}
with sales as (select * from {{ source('shop', 'till') }})
{{ bateia.tag('sales', rules_of='sales') }}
""",
    "models/sales.sql": "{{ bateia.kept(ref('sales_tagged')) }}",
    "models/lottery.sql": "{{ config(materialized='table', meta={'bateia_publish': true}) }} select uuid() as ticket",
    "models/rules.yml": """
sources:
  - {name: shop, schema: main, tables: [{name: till}]}
models:
  - name: sales
    config:
      meta: {bateia_publish: true, bateia_key: id, bateia_amount: paid, bateia_month: day}
    columns:
      - name: paid
        data_tests: [{bateia.between: {arguments: {min: 0, action: quarantine}}}]
""",
}
TILL = """create table till as from (values
    (1, date '2024-01-31', 10.00::decimal(9, 2), '=cmd()'), (2, date '2024-02-01', 20.00, '<b>|x'),
    (3, date '2024-02-02', -1.00, '')) as till (id, day, paid, note)"""
EXTRA = "{{ config(meta={'bateia_publish': true}) }} select 170141183460469231731687303715884105::hugeint as big"


@pytest.fixture(scope="module")
def history(new_shop):
    """The first release is pruned by the end. `early` is the diff from it, taken while it was there."""
    shop = new_shop()
    shop.new_project(FILES)
    shop.env |= {"BATEIA_KEEP_RELEASES": "3"}
    shop.write(TILL)
    shop.ids = [shop.json("build")["run_id"]]
    shop.write("update till set paid = case id when 1 then -5 when 2 then 27 else 3 end")
    shop.ids.append(shop.json("build")["run_id"])
    shop.early = answer(shop, "diff"), text(shop, "gate", "--max-new-rejects", "0", code=1)
    shop.ids.append(shop.json("build")["run_id"])
    (shop.folder / "models/extra.sql").write_text(EXTRA)
    assert shop.dbt("build", BATEIA_EXPORT_DIR="out").returncode == 0
    shop.ids.append(answer(shop, "trace")["run_id"])
    shop.edit("models/rules.yml", "min: 0", "min: 4")
    shop.ids.append(shop.json("build", "--no-publish", BATEIA_CLOCK="2024-03-01")["run_id"])
    return shop


@pytest.fixture
def clone(history, tmp_path):
    shop = copy.copy(history)
    shop.folder = shop.project = shutil.copytree(history.folder, tmp_path / "shop", symlinks=True)
    shop.warehouse = shop.folder / "bateia.duckdb"
    return shop


def test_money_moves_by_month_and_rejects_come_and_go(history):
    found, summary = history.early
    sales = named(found["tables"], "sales")
    assert (sales["added"], sales["removed"], sales["changed"]) == (1, 1, 1)
    (money,) = sales["money"]
    assert (money["change"], money["gained"], money["lost"]) == ("0.00", "10.00", "10.00")
    assert [(move["month"], move["change"]) for move in money["months"]] == [
        ("2024-01", "-10.00"),
        ("2024-02", "10.00"),
    ]
    assert [(part["state"], part["keys"]) for part in found["rejects"]] == [("new", ["id=1"]), ("fixed", ["id=3"])]
    assert "1 newly set aside" in summary


def test_a_change_elsewhere_does_not_excuse_nondeterminism(history):
    found, _ = history.early
    assert [(cause["kind"], cause["name"]) for cause in found["causes"]] == [("input", "shop.till")]
    assert found["nondeterministic"] == ["lottery"]
    assert "Nondeterminism" in text(history, "diff", *history.ids[1:3])


def test_a_trial_is_compared_with_the_live_release(history):
    found = answer(history, "diff")
    assert [found[side]["run_id"] for side in ("before", "after")] == history.ids[3:]
    assert [(c["kind"], c["name"]) for c in found["causes"]] == [("rule", "sales.paid_between"), ("setting", "clock")]
    assert "1 of 2 rows removed" in text(history, "gate", "--max-removed-rows", "49%", code=1)
    assert len(history.published()["sales"]) == 2


def test_a_new_model_is_a_cause(history):
    found = answer(history, "diff", "live")
    assert (named(found["tables"], "extra")["added"], named(found["causes"], "extra")["kind"]) == (1, "code")


def test_records_outlive_a_pruned_release(history):
    assert [run["release"] for run in answer(history, "runs")["runs"]] == ["trial", "live", "kept", "kept", "pruned"]
    assert history.sql("select count(*) from duckdb_schemas() where schema_name like 'release_%'") == [(4,)]
    found = answer(history, "diff", *history.ids[:2])
    assert [found[part] for part in ("causes", "rejects")] == [history.early[0][part] for part in ("causes", "rejects")]
    assert "pruned" in named(found["tables"], "sales")["note"]
    assert "cannot be checked" in text(history, "gate", *history.ids[:2], "--max-money-moved", "1000", code=1)


def test_explain_takes_any_declared_key(history):
    found = answer(history, "explain", "2")
    assert (found["key"], named(found["tables"], "sales", "table")["rows"][0]["values"]["paid"]) == ("id", "27.00")
    (row,) = named(answer(history, "explain", "3")["tables"], "sales_tagged", "table")["rows"]
    assert (row["outcome"], row["rules"]) == ("set aside", ["paid_between"])


def test_two_rollbacks_go_back_two_releases_and_the_export_follows(clone):
    done = clone.json("rollback")
    assert (done["run_id"], done["replaced"], done["moved"]) == (clone.ids[2], clone.ids[3], ["extra", "lottery"])
    assert "extra" not in clone.published()
    assert answer(clone, "explain", "2")["run_id"] == clone.ids[2]
    assert clone.dbt("run-operation", "bateia.rollback", BATEIA_EXPORT_DIR="out").returncode == 0
    assert clone.published()["lottery"] == clone.sql(f"from release_{clone.ids[1].replace('-', '')[:12]}.lottery")
    assert json.loads((clone.folder / "out/manifest.json").read_text())["run_id"] == clone.ids[1]
    assert [each["run_id"] for each in answer(clone, "runs")["rollbacks"]] == clone.ids[1:3]

    refused = clone.bateia("rollback")
    kept = f"Kept: {clone.ids[2][:8]}, {clone.ids[3][:8]}."
    assert (refused.returncode, refused.stderr) == (
        2,
        f"Error: The release of run {clone.ids[0][:8]} was pruned. {kept}\n",
    )

    # The release that was just live outlasts younger ones.
    newest = clone.json("build", BATEIA_KEEP_RELEASES="2")["run_id"]
    states = {run["run_id"]: run["release"] for run in answer(clone, "runs")["runs"]}
    assert [states[run] for run in (*clone.ids[1:4], newest)] == ["kept", "pruned", "pruned", "live"]


def test_plain_dbt_exports_at_publish_with_every_digit(history):
    out = history.folder / "out"
    manifest = json.loads((out / "manifest.json").read_text())
    assert manifest["run_id"] == history.ids[3]
    for file in manifest["files"]:
        assert duckdb.read_parquet(str(out / manifest["folder"] / file["path"])).shape[0] == file["rows"]
    assert duckdb.read_parquet(str(out / "current/published/extra.parquet")).fetchall() == history.published()["extra"]
    assert duckdb.read_parquet(str(out / "current/quality/runs.parquet")).distinct().shape[0] == 4


def test_csv_keeps_a_formula_as_text(clone, tmp_path):
    [(version,)] = clone.sql(
        f"select version from quality.manifests where name = 'sales' and run_id = '{clone.ids[3]}'"
    )
    clone.write(f"update bateia_tables.{version} set note = '=cmd()', paid = -paid")
    text(clone, "export", tmp_path / "it's [here]", "--format", "csv")
    with (tmp_path / "it's [here]/current/published/sales.csv").open() as file:
        assert {(row["note"], row["paid"]) for row in csv.DictReader(file)} == {
            ("'=cmd()", "-27.00"),
            ("'=cmd()", "-3.00"),
        }


def test_exports_keep_the_last_two_and_all_that_is_not_theirs(history, tmp_path):
    first = answer(history, "export", tmp_path)["folder"]
    mine = [tmp_path / "notes.txt", tmp_path / first / "published/mine.parquet"]
    for file in mine:
        file.write_text("mine")
    _, *kept = (answer(history, "export", tmp_path)["folder"] for _ in range(3))
    assert {path.name for path in tmp_path.iterdir()} == {first, *kept, "current", "manifest.json", "notes.txt"}
    assert [path for path in (tmp_path / first).rglob("*") if path.is_file()] == mine[1:]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("manifest.json", "{}", "not of a"),
        ("current", "", "not of a"),
        ("manifest.json", '{"bateia_export": 2}', "Upgrade"),
    ],
)
def test_an_export_replaces_nothing_that_it_does_not_know(history, tmp_path, name, content, reason):
    (tmp_path / name).write_text(content)
    assert reason in text(history, "export", tmp_path, code=2)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, content)]


def test_an_export_that_fails_leaves_the_last_one_current(history, tmp_path, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    text(history, "export", tmp_path)
    before = sorted(tmp_path.rglob("*")), (tmp_path / "manifest.json").read_text()
    monkeypatch.setattr("os.fsync", full)
    assert "No space left" in text(history, "export", tmp_path, code=2)
    assert (sorted(tmp_path.rglob("*")), (tmp_path / "manifest.json").read_text()) == before
