"""The report in headless Chromium, with the network off."""

import json
import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect, sync_playwright

from bateia.core import sql
from harness import PAYMENTS
from report_kit import change, repeat_run

HOSTILE = '</script><script>document.title="run"</script><img src=x>{{ 7*7 }}'
REASON = "<b>$a$</b>"


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="module")
def shop(new_shop, sample_build):
    """A second release, with markup in a row that is set aside and in the ledger, and a source with no rows."""
    shop = new_shop()
    shutil.copy(sample_build.warehouse, shop.warehouse)
    repeat_run(shop)
    (release,) = shop.sql("select schema_name from quality.releases")[0]
    change(
        shop,
        f"""insert into quality.releases select * replace (2 as sequence, 'run-1' as run_id) from quality.releases;
        insert into {release}.ledger (source, outcome, reason, rows, amount)
        values ('empty', 'counted', null, 0, 0), ('marked', 'quarantined', '{REASON}', 1, 1);
        update quality.failures set row_data = {sql.literal(json.dumps({"payment_type": HOSTILE}))}
        where rule = 'payment_type_one_of'""",
    )
    assert shop.json("report")["headline"] == "The live data can be trusted"
    return shop


@pytest.fixture(scope="module")
def page(browser, shop):
    """The drawn page, opened three days on. `page.faults` gathers errors and requests for anything else."""
    page = browser.new_context(offline=True).new_page()
    page.set_default_timeout(120_000)
    page.faults, address = [], (shop.folder / "report.html").as_uri()
    page.on("console", lambda message: message.type in ("error", "warning") and page.faults.append(message.text))
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith((address, "blob:")) or page.faults.append(request.url))
    page.clock.set_system_time(datetime.now(UTC) + timedelta(days=3, hours=1))
    page.goto(address)
    page.wait_for_selector("html.drawn")
    return page


@pytest.fixture(autouse=True)
def no_faults(page):
    yield
    assert page.faults == []


def test_the_first_screen_has_the_verdict_and_figures(page, shop):
    expect(page.locator("h1")).to_have_text("The live data can be trusted")
    expect(page.locator("#live")).to_contain_text("3 days old")
    expect(page.locator("#tile-set-aside .big")).to_have_text("4")
    passed, total = shop.sql("select count_if(status = 'pass') // 2, count(*) // 2 from quality.checks")[0]
    expect(page.locator("#tile-checks .big")).to_have_text(f"{passed} of {total}")
    expect(page.locator("#attention")).to_contain_text("R$ 62.30 in 1 of 61 rows")
    expect(page.locator("#attention h2")).to_be_in_viewport()


def test_the_charts_draw_the_ledger_and_the_marts(page, shop):
    payments = page.locator(".source", has=page.locator("h3", has_text="payments"))
    expect(payments.locator(".total")).to_have_text("Total 61 R$ 11,479.86")
    expect(payments.locator(".sankey-link")).to_have_count(3)
    expect(payments.locator(".annotation").first).to_have_text("98.83% counted")
    page.get_by_label("Rows", exact=True).check()
    expect(payments.locator(".annotation").first).to_have_text("96.72% counted")

    months = shop.sql("select sum(gmv) from published.seller_monthly group by purchase_month order by purchase_month")
    assert page.locator("#gmv-chart").evaluate("chart => chart.data[0].y") == [float(gmv) for (gmv,) in months]
    expect(page.locator("#gmv")).to_contain_text("R$ 9,628.71")
    expect(page.locator("#on-time")).to_have_text("98.15% of 54 delivered orders")
    expect(page.locator("#rejects-chart .point")).to_have_count(2)


def test_the_filter_narrows_the_checks(page):
    shown, search = page.locator(".check:visible > summary code"), page.get_by_role("searchbox")
    search.fill("PAYMENTS type")
    expect(shown).to_have_text(["payment_type_one_of", "payment_type_not_null"])
    page.locator("[name=status][value=quarantine]").check()
    expect(shown).to_have_text(["payment_type_one_of"])
    page.get_by_label("Critical only").check()
    expect(shown).to_have_count(0)
    expect(page.locator("#no-match")).to_be_visible()
    page.locator("[name=status][value='']").check()
    search.fill("stg_payments unique")
    expect(shown).to_have_text(["order_id_payment_sequential_unique"])


def test_a_problem_opens_onto_its_rows_which_stay_text(page):
    page.locator("#attention a", has_text="stg_payments").click()
    cells = page.locator(".check[open] .rows td")
    expect(cells.first).to_be_in_viewport()
    assert cells.all_inner_texts()[:3] == [PAYMENTS, "37", HOSTILE]
    expect(page.locator(".source", has_text="marked").locator(".annotation")).to_have_text(f"100% {REASON}")
    assert page.title() == "Data quality: The live data can be trusted"
    expect(page.locator("img")).to_have_count(0)


def test_a_phone_does_not_scroll_sideways(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.reload()
    page.wait_for_selector("html.drawn")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
