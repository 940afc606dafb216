"""What `dbt docs generate` makes of the project, and the analyses that it compiles."""

import json
import re
import shutil
from decimal import Decimal

import pytest

from harness import ROOT
from hide_helpers import helpers_yaml


@pytest.fixture(scope="module")
def site(new_shop, sample_build):
    """Generated with dbt's check on the macros' arguments, and with any warning as an error."""
    shop = new_shop()
    shop.copy_project()
    shop.edit("dbt_project.yml", "\nflags:\n", "\nflags:\n  validate_macro_args: true\n")
    shutil.copy(sample_build.warehouse, shop.warehouse)
    done = shop.dbt("docs", "generate", "--warn-error")
    assert done.returncode == 0, done.stdout
    shop.manifest, shop.catalog = (
        json.loads((shop.folder / "target" / name).read_bytes()) for name in ("manifest.json", "catalog.json")
    )
    return shop


def nodes(site, *kinds):
    return [node for node in site.manifest["nodes"].values() if node["resource_type"] in kinds]


def test_the_list_of_hidden_helpers_is_current():
    assert (ROOT / "macros" / "helpers.yml").read_text() == helpers_yaml(), "Run python scripts/hide_helpers.py"


def test_every_table_and_column_is_described(site):
    bare = [node["name"] for node in nodes(site, "seed", "model", "analysis") if not node["description"]]
    for node in nodes(site, "seed", "model"):
        built = site.catalog["nodes"][node["unique_id"]]["columns"]
        bare += [f"{node['name']}.{name}" for name in built if not node["columns"].get(name, {}).get("description")]
    assert bare == []


def test_every_macro_is_described_or_hidden(site):
    shown = [m for m in site.manifest["macros"].values() if m["package_name"] == "bateia" and m["docs"]["show"]]
    assert {"tag", "test_between", "test_reconcile"} <= {macro["name"] for macro in shown}
    assert [macro["name"] for macro in shown if not macro["description"]] == []
    arguments = [(macro["name"], argument) for macro in shown for argument in macro["arguments"]]
    assert [name for name, argument in arguments if not (argument["type"] and argument["description"])] == []


def test_the_exposure_lists_exactly_what_is_published(site):
    exposed = site.manifest["exposures"]["exposure.bateia.published_schema"]["depends_on"]["nodes"]
    assert {node.split(".")[-1] for node in exposed} == set(site.published())


def test_the_overview_links_to_pages_that_exist(site):
    overview = site.manifest["docs"]["doc.bateia.__overview__"]["block_contents"]
    links = re.findall(r"#!/(?:model|macro|exposure)/([\w.]+)", overview)
    assert links
    assert set(links) <= {key for part in ("nodes", "macros", "exposures") for key in site.manifest[part]}


def test_each_analysis_answers_its_question(site):
    answers = {node["name"]: site.sql(node["compiled_code"]) for node in nodes(site, "analysis")}
    assert answers.pop("payment_gaps_by_cause") == [
        ("an item or payment was set aside", 2, Decimal("-54.80")),
        ("paid more, in instalments", 1, Decimal("18.37")),
        ("paid, with no items", 1, Decimal("45.90")),
    ]
    assert [row[1:] for row in answers.pop("late_sellers")] == [("SP", 1, 10, Decimal("2012.43"), 10.0)]
    assert answers.pop("reviews_by_punctuality") == [("on time", 52, 3.94, 3), ("late", 1, 5.0, 0)]
    held = answers.pop("money_in_quarantine")
    assert [row[1:] for row in held if row[0] == "payments"] == [
        ("delivery_days_between", 1, Decimal("71.70")),
        ("payment_type_one_of", 1, Decimal("62.30")),
    ]
    assert [row[1:5] for row in answers.pop("rules_that_fail_most")] == [
        ("payment_gap_between", 1, 1, 4),
        ("delivery_days_between", 1, 1, 1),
        ("price_between", 1, 1, 1),
        ("payment_type_one_of", 1, 1, 1),
        ("review_score_between", 1, 1, 1),
    ]
    assert answers == {}, "Each analysis needs its answer here"


def test_an_analysis_runs_uncompiled(site):
    done = site.bateia("query", (ROOT / "analyses" / "reviews_by_punctuality.sql").read_text(), "--csv")
    assert "on time,52,3.94,3" in done.stdout, done.stderr
