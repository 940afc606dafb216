"""The macros as a dbt package, in a project with no Olist, no plugin and no seed shim."""

from decimal import Decimal

import pytest

from package_kit import BAD_LOAN, commit_checkout, library, load_loans

LATEST = "run_id = (select max_by(run_id, started_at) from quality.runs)"


@pytest.fixture(scope="module")
def published(new_shop, tmp_path_factory):
    shop = new_shop()
    library(
        shop, commit_checkout(tmp_path_factory.mktemp("repository"), ["macros", "models", "seeds", "dbt_project.yml"])
    )
    assert shop.dbt("deps").returncode == 0
    shop.first = shop.dbt("build")
    assert shop.first.returncode == 0, shop.first.stdout
    return shop


@pytest.fixture
def copy(published, shop):
    published.copy_to(shop)
    return shop


def test_the_package_brings_no_model_seed_or_warning(published):
    nodes = published.sql("select name from quality.nodes where kind <> 'test' order by 1")
    assert [name for (name,) in nodes] == ["fees_by_member", "loans", "loans_rejected", "loans_tagged", "members"]
    assert not list((published.folder / "dbt_packages").rglob("*.csv"))
    assert "[WARNING]" not in published.first.stdout


def test_views_in_custom_schemas_are_released_as_tables(published):
    tables = published.published()
    assert [row[0] for row in tables["loans"]] == [1, 2, 5]
    assert [(row[0], row[-1]) for row in tables["loans_rejected"]] == [
        (3, ["days_between", "days_whole_weeks"]),
        (4, ["member_id_relationship"]),
    ]
    assert tables["fees_by_member"] == [(1, Decimal("0.50")), (2, Decimal("1.50"))]
    kinds = published.sql(
        "select left(table_schema, 7), table_type from information_schema.tables where table_name = 'fees_by_member'"
    )
    assert sorted(kinds) == [("main_ma", "VIEW"), ("publish", "VIEW"), ("release", "BASE TABLE")]


def test_rules_and_ordinary_tests_share_the_sink(published):
    assert set(published.sql("select table_name, kind, status, failed_rows from quality.checks")) == {
        ("raw.loans", "row_count", "pass", None),
        ("raw.loans", "not_null", "pass", 0),
        ("raw.loans", "unique", "pass", 0),
        ("loans", "unique", "pass", 0),
        ("loans", "reconcile", "pass", 0),
        ("loans", "relationship", "quarantine", 1),
        ("loans", "between", "quarantine", 1),
        ("loans", "whole_weeks", "warn", 2),
        ("loans", "accepted_values", "pass", 0),
        ("fees_by_member", "unique", "pass", 0),
        ("fees_by_member", "not_null", "pass", 0),
        ("fees_by_member", "singular", "pass", 0),
    }
    assert published.sql("select name, rows from quality.datasets where role = 'input' order by 1") == [
        ("members", 2),
        ("raw.loans", 5),
    ]


def test_unique_without_the_prefix_is_still_dbts(published):
    compiled = next((published.folder / "target" / "compiled").rglob("unique_member_fees_member_id.sql"))
    assert "n_records" in compiled.read_text()


def test_an_ordinary_test_holds_back_the_release_even_without_fail_on_error(copy):
    before = copy.published()
    load_loans(copy, BAD_LOAN)
    assert copy.dbt("build", BATEIA_FAIL_ON_ERROR="false").returncode == 1
    assert copy.published() == before
    assert copy.sql(f"select status from quality.runs where {LATEST}") == [("stopped",)]
    assert copy.sql(f"select kind from quality.checks where {LATEST} and status = 'fail'") == [("accepted_values",)]


def test_incremental_models_and_snapshots_upstream_are_refused_by_name(copy):
    history = "{{ config(materialized='incremental') }} select 1 as member_id"
    (copy.folder / "models/visits.sql").write_text(history)
    (copy.folder / "models/unrelated_log.sql").write_text(history)
    (copy.folder / "snapshots").mkdir()
    (copy.folder / "snapshots/names.yml").write_text(
        "snapshots: [{name: names, relation: ref('members'), "
        "config: {unique_key: member_id, strategy: check, check_cols: all}}]"
    )
    copy.edit("models/fees.sql", "select", "-- {{ ref('visits') }} {{ ref('names') }}\nselect")
    before = copy.published()

    done = copy.bateia("build")
    said = done.stdout + done.stderr
    assert done.returncode == 2
    assert "visits is incremental" in said
    assert "names is a snapshot" in said
    assert "keep a stopped build's rows" in said
    assert "unrelated_log" not in said
    assert copy.published() == before


def test_commands_work_from_elsewhere_with_project_dir(copy, new_shop):
    elsewhere = new_shop()

    def command(*arguments):
        return elsewhere.json(*arguments, "--project-dir", copy.folder)

    load_loans(copy, (6, 2, 7, 3))
    assert command("build")["status"] == "published"
    assert command("query", "select count(*) as loans from published.loans") == [{"loans": 4}]
    assert command("profile", "loans")["rows"] == 4
    assert "member_id_relationship" in str(command("trace"))
    assert "fees_by_member" in str(command("diff"))
    assert not elsewhere.warehouse.exists()
