import pytest

from bateia.report import words
from report_kit import change, repeat_run, text, write

FAIL = "update quality.checks set status = 'fail' where run_id = 'run-1' and rule = 'payment_gap_between';"
RELEASE = """insert into quality.releases (sequence, happened_at, event, run_id, schema_name)
    select max(sequence) + 1, max(happened_at) + interval 1 hour, '{}', {}, min(schema_name) from quality.releases;"""
PUBLISH, TRIAL = RELEASE.format("published", "'run-1'"), RELEASE.format("trial", "'run-1'")
ROLL_BACK = RELEASE.format("rolled_back", "min_by(run_id, sequence)")
NO_CHECKS = "delete from quality.checks where run_id = 'run-1';"
NONE_RAN = "update quality.checks set status = 'skipped' where run_id = 'run-1' and kind <> 'unit_test';"
AS_TRIAL = """settings = '{"no_publish": true}'"""
AS_VALIDATION = "project = 'bateia_validate'"


def ended(how):
    return f"update quality.runs set {how} where run_id = 'run-1';"


@pytest.mark.parametrize(
    ("case", "headline", "said"),
    [
        (PUBLISH, "The live data can be trusted", "4 rows that broke a rule were set aside. 1 warning is"),
        (PUBLISH + FAIL, "Live, but 1 check failed", "fail_on_error is false"),
        (PUBLISH + NO_CHECKS, "Live, but nothing was checked", "no rule or test"),
        (PUBLISH + NONE_RAN, "Live, but nothing was checked", "no rule or test"),
        (PUBLISH + ROLL_BACK, "This release was rolled back", ", by rollback; built"),
        (FAIL + ended("status = 'stopped'"), "Stopped: the new data was not published", "Readers see release {first}"),
        (
            FAIL + ended("status = 'stopped'") + "delete from quality.releases",
            "Stopped: the new data was not published",
            "Nothing has been published yet",
        ),
        (
            ended("status = 'stopped'") + "update quality.checks set status = 'fail' where status = 'warn'",
            "Stopped: the new data was not published",
            "Readers see release {first}, published with 1 failed check",
        ),
        (ended("status = 'stopped'"), "Stopped: the new data was not published", "Warnings counted as errors"),
        (TRIAL + ended(f"status = 'unpublished', {AS_TRIAL}"), "The trial run passed", "not published"),
        (TRIAL + FAIL + ended(f"status = 'unpublished', {AS_TRIAL}"), "Trial run: 1 check failed", "not published"),
        (FAIL + ended(f"status = 'stopped', {AS_TRIAL}"), "The trial run was stopped", "1 check failed"),
        (ended("status = 'unpublished', command = 'test'"), "Tests only: no check failed", "publishes nothing"),
        (FAIL + ended("status = 'stopped', command = 'test'"), "Tests only: 1 check failed", "live or not"),
        (ended("status = 'unpublished', note = 'Only some.'"), "A partial run: nothing was published", "Only some."),
        (NO_CHECKS + ended("status = 'interrupted', finished_at = null"), "The run did not finish", "no result"),
        (NO_CHECKS + ended("status = 'running', finished_at = null"), "The run did not finish", "no result"),
        (ended("status = 'error', error = 'No <such> column'"), "The run broke on an error", "No <such> column"),
        (PUBLISH + ended(AS_VALIDATION), "The data passed validation", "Checked"),
        (PUBLISH + FAIL + ended(AS_VALIDATION), "Accepted, but 1 check failed", "fail_on_error is false"),
        (FAIL + ended(f"status = 'stopped', {AS_VALIDATION}"), "The data failed validation", "Checked"),
    ],
    ids=lambda value: value if len(value) < 45 and ";" not in value else "",
)
def test_the_headline_is_true_of_the_run(built, case, headline, said):
    first = repeat_run(built)
    change(built, case)
    report = write(built)
    assert report.headline == headline
    assert said.format(first=first[:8]) in text(report, "summary")
    assert ("Checked " in text(report, "summary")) == (AS_VALIDATION in case)


def test_an_earlier_run_says_whether_it_is_live(built):
    first = repeat_run(built)
    change(built, PUBLISH)
    replaced = write(built, first)
    assert replaced.headline == "This release has been replaced"
    assert "which is not live" in text(replaced, "business")
    assert "This is the first run" in text(replaced, "history")
    change(built, ROLL_BACK)
    assert write(built, "live").headline == "Rolled back to a release that passed"


def test_a_stopped_run_says_that_its_figures_are_the_live_release(built):
    first = repeat_run(built)
    change(built, FAIL + ended("status = 'stopped'"))
    report = write(built)
    for section in ("flow", "business"):
        assert f"This shows the live release {first[:8]}" in text(report, section)


def test_history_compares_each_rule_with_the_last_time_that_it_ran(built):
    repeat_run(built, 2)
    change(
        built,
        """update quality.checks set status = 'skipped' where run_id = 'run-1';
        update quality.checks set failed_rows = 9 where run_id = 'run-2' and rule = 'payment_gap_between';
        update quality.checks set status = 'pass', failed_rows = 0 where run_id = 'run-2' and rule = 'price_between';
        update quality.checks set status = 'warn', failed_rows = 2 where run_id = 'run-2' and rule = 'has_items'""",
    )
    history = text(write(built), "history")
    assert (
        "New since the last run New orders_fact has_items passed → warning (2 rows) "
        "Worse orders_fact payment_gap_between warning (4 rows) → warning (9 rows) "
        "Fixed stg_order_items price_between set aside (1 row) → passed Checks that"
    ) in history
    assert "payment_gap orders_fact 2 of 2 9" in history
    assert "stg_order_items 1 of 2 1" in history


def replace_ledger(shop, query):
    (release,) = shop.sql("select schema_name from quality.releases")[0]
    change(shop, f"create table other as {query}; create or replace view {release}.ledger as from other")


@pytest.mark.parametrize("fault", ["undeclared", "other meaning"])
def test_without_a_ledger_the_flow_is_by_table(built, fault):
    if fault == "undeclared":
        change(built, """update quality.nodes set declared = '{"meta": {}, "columns": {}}'""")
    else:
        replace_ledger(built, "select * replace ('many' as rows) from published.ledger")
    report = write(built)
    assert "kept 60 set aside payment_type_one_of 1" in text(report, "flow")
    assert (text(report, "business") is None) == ("R$" not in text(report, "summary")) == (fault == "undeclared")


def test_a_run_that_recorded_no_meta_has_its_ledger_by_name(built):
    change(built, "alter table quality.nodes drop column declared")
    assert "Total 61 11,479.86" in text(write(built), "flow")


def test_many_reasons_are_folded_and_still_add_up(built):
    replace_ledger(
        built, "select 'x' source, 'quarantined' outcome, n reason, 2 as rows, 0.01 amount from range(30) r(n)"
    )
    assert "set aside 26 other reasons 52 R$ 0.26 Total 60 R$ 0.30" in text(write(built), "flow")


def test_a_long_history_and_many_wide_rejects_stay_under_5_mb(built):
    repeat_run(built, 199)
    change(
        built,
        """insert into quality.reject_log (run_id, table_name, failed_rules, amount)
            select 'run-199', 'stg_payments', 'rule_' || n % 900, 1 from range(100000) as r(n);
        update quality.checks set status = 'warn', detail = repeat('<', 9000) where run_id = 'run-199';
        insert into quality.failures (run_id, table_name, rule, column_name, source_line, row_data)
            select run_id, table_name, rule, column_name, n,
                (select json_group_object('column_' || c, repeat('<', 300)) from range(10) as r(c))
            from quality.checks, range(20) as r(n) where run_id = 'run-199'""",
    )
    report = write(built)
    assert report.size == report.path.stat().st_size < 5_000_000
    assert "200 runs since" in text(report, "history")
    assert "Rows set aside 100,004" in text(report, "summary")


def test_the_command_writes_a_page_and_nothing_else(built):
    written = built.json("report", "-o", "new folder/page.html")
    assert written["status"] == "published"
    assert [file.name for file in (built.folder / "new folder").iterdir()] == ["page.html"]

    before = built.warehouse.read_bytes()
    refused = built.bateia("report", "-o", "bateia.duckdb")
    assert (refused.returncode, built.warehouse.read_bytes()) == (2, before)
    assert ".html" in refused.stderr


@pytest.mark.parametrize(
    ("part", "whole", "shown"),
    [(0, 5, "0%"), (5, 5, "100%"), (1, 200_000, "0.0005%"), (199_999, 200_000, "99.9995%"), (1022, 99441, "1.03%")],
)
def test_a_share_is_never_rounded_to_none_or_all(part, whole, shown):
    assert words.share(part, whole) == shown
