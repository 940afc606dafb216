"""Random small projects, judged from outside: whatever is published meets every blocking rule."""

import os
import random
import shutil
from collections import Counter

import pytest

from lab import project, rule

pytestmark = pytest.mark.slow

PROJECTS = int(os.environ.get("BATEIA_TEST_PROJECTS", "12"))
ODD_NAMES = ["_status", "_broken", "_broken_1", "_broke_1", "user", "flagged", "_kept_1", "count_0", "read_1", "a b"]
AMOUNTS = ["amount"] * 8 + ["amount - 3", "amount - (random() < 0.2)::int * 99", "(amount + random())::int"]
DEFAULTS = [
    "+limit: 0",
    "+severity: warn",
    "+where: 'false'",
    "+fail_calc: '0'",
    "+error_if: '>99'",
    "+store_failures: true",
]
# What each check forbids, as a query of this test's own.
BROKEN = {
    "between": "select count(*) from published.{} where amount < 0",
    "unique": "select count(*) - count(distinct id) from published.{}",
    "not_null": "select count(*) - count(amount) from published.{}",
}


def random_project(chance):
    """Files, tests and what dbt_project.yml adds; and for each published model, the checks that must hold."""
    odd, defaults = chance.choice(ODD_NAMES), chance.choice([None, None, *DEFAULTS])
    files, tests, tables, parents = {}, {}, ["main.feed"], ["source('raw', 'feed')"]
    harm = [
        "update {} set amount = -1 where id = 1",
        "insert into {0} select * from {0} limit 1",
        "update {} set amount = null",
    ]
    for name in (f"m{index}" for index in range(chance.randint(1, 3))):
        kind = chance.choice(["table", "view", "view", "incremental", "guarded_table", "tagged", "own tags"])
        stored = {"tagged": chance.choice(["table", "view"]), "own tags": chance.choice(["table", "view"])}.get(
            kind, kind
        )
        tables += [f"prod.{name}_all" if kind == "tagged" else f"prod.{name}"] * (stored != "view")
        hook = f', post_hook="{chance.choice(harm).format(chance.choice(tables))}"' if chance.random() < 0.15 else ""
        config = f"{{{{ config(materialized='{stored}'{hook}) }}}}"
        rows = (
            f'select id, {chance.choice(AMOUNTS)} as amount, false as "{odd}" from {{{{ {chance.choice(parents)} }}}}'
        )
        if kind == "tagged":
            files[f"models/{name}_all.sql"] = (
                f"{config} with r as ({rows}) {{{{ bateia.tag('r', rules_of='{name}') }}}}"
            )
            split = f"{{{{ bateia.kept(ref('{name}_all')) }}}}"
            wrapped = f"select id, amount - 5 as amount from ({split})"
            files[f"models/pub/{name}.sql"] = wrapped if chance.random() < 0.15 else split
            files[f"models/pub/{name}_rejected.sql"] = f"{{{{ bateia.rejected(ref('{name}_all')) }}}}"
        else:
            sql = f"with r as ({rows}) {{{{ bateia.tag('r') }}}}" if kind == "own tags" else rows
            files[f"models/pub/{name}.sql"] = f"{config} {sql}"
        action = chance.choice(["fail", "quarantine", "quarantine"]) if kind in ("tagged", "guarded_table") else "fail"
        tests[name] = {
            "between": rule("between", "amount", min=0, action=action),
            "unique": rule("unique", "id", action=action),
            # A project's defaults do apply to dbt's own tests.
            "not_null": rule("not_null", "amount")
            if defaults
            else {"not_null": {"arguments": {"column_name": "amount"}}},
        }
        parents.append(f"ref('{name}')")
    more = f"data_tests: {{other: {{{defaults}}}}}\n" if defaults else ""
    more += f'on-run-end: "{chance.choice(harm).format(chance.choice(tables))}"\n' if chance.random() < 0.3 else ""
    return files, tests, more


def test_every_published_table_meets_every_blocking_rule(shop):
    endings = Counter()
    for seed in range(PROJECTS):
        chance = random.Random(seed)
        files, tests, more = random_project(chance)
        for folder in ("models", "dbt_packages"):
            shutil.rmtree(shop.folder / folder, ignore_errors=True)
        shop.warehouse.unlink(missing_ok=True)
        project(shop, files, {name: list(given.values()) for name, given in tests.items()}, ["feed"], more)
        bad = chance.choice(["", "", "", ", (7, -1)", ", (1, 5)"])
        shop.write(f"create table feed as from (values (1, 2), (2, 10), (3, 20), (4, 30) {bad}) as t (id, amount)")
        selection = chance.choice([[], [], [], [], ["-s", "+m0"], ["--exclude", "test_name:between"]])
        done = shop.dbt("build", *selection, BATEIA_PUBLISH_PARTS=chance.choice(["true", "false"]))

        [(status, cause)] = shop.sql("select status, cause from quality.runs")
        endings[status, cause] += 1
        published = shop.published()
        assert bool(published) == (status == "published"), (seed, done.stdout)
        assert status != "running" and (done.returncode == 0) == (cause in (None, "incomplete")), (seed, done.stdout)
        for name in tests.keys() & published.keys():
            assert {kind: shop.sql(query.format(name))[0][0] for kind, query in BROKEN.items()} == dict.fromkeys(
                BROKEN, 0
            ), seed
    print(f"{PROJECTS} projects: {dict(endings)}")
    assert {"published", "stopped"} <= {status for status, _ in endings}
