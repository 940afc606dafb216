"""Renders the report as one HTML page. All text is in the HTML; scripts add only the charts and the filter."""

import base64
import dataclasses
import functools
import gzip
import hashlib
import importlib.metadata
import importlib.resources
import json
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import jinja2
from duckdb import DuckDBPyConnection
from markupsafe import Markup

from bateia.core.errors import BateiaError
from bateia.report import checks, olist, words
from bateia.report.flow import read_flow
from bateia.report.history import read_history
from bateia.report.releases import read_release
from bateia.report.verdict import Verdict, is_validation, judge
from bateia.sink import records
from bateia.sink.records import Run

_STATUS_NAMES = {"fail": "Failed", "quarantine": "Set aside", "warn": "Warning", "pass": "Passed", "skipped": "Not run"}


def render(con: DuckDBPyConnection, run: Run) -> tuple[str, Verdict]:
    """The page for a run, and its headline."""
    validation = is_validation(run)
    own = None if validation else read_release(con, run.run_id)
    live = None if validation else read_release(con, records.live_run_id(con))
    # Figures come from the run's own release. A run that made none shows what readers see.
    shown = own or live
    verdict, views = judge(run, own, live), checks.read_checks(con, run)
    flow, business = read_flow(con, run, shown), olist.read_business(con, shown)
    history = read_history(con, run.run_id)
    currency = olist.CURRENCY if business else ""
    figures = {
        "currency": currency,
        "flow": [dataclasses.asdict(source) for source in flow.sources],
        "runs": [dataclasses.asdict(past) for past in history.runs],
        "months": [dataclasses.asdict(month) for month in business.months] if business else [],
    }
    script = _static("page.js") + _static("charts.js")
    html = (
        _templates(currency)
        .get_template("page.html")
        .render(
            run=run,
            live=live,
            validation=validation,
            verdict=verdict,
            tally=Counter(check.status for check in run.checks),
            problems=[view for view in views if view.is_problem],
            tables=checks.by_table(views),
            flow=flow,
            history=history,
            business=business,
            now=datetime.now(UTC).replace(tzinfo=None),
            figures=json.loads(json.dumps(figures, default=str)),
            style=Markup(_static("style.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            plotly=_packed_plotly(),
        )
    )
    return html, verdict


@functools.cache
def _templates(currency: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("bateia.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["status_names"] = _STATUS_NAMES
    environment.filters.update({word.__name__: word for word in (words.share, words.moment, words.age, words.clip)})
    environment.filters.update(figure=words.count, money=lambda amount: words.money(amount, currency))
    return environment


def _static(name: str) -> str:
    return (importlib.resources.files("bateia.report") / "static" / name).read_text(encoding="utf-8")


@functools.cache
def _packed_plotly() -> str:
    """plotly.js from the installed plotly package. Plain, it alone is near 5 MB; the page unpacks it."""
    try:
        file = importlib.metadata.distribution("plotly").locate_file("plotly/package_data/plotly.min.js")
    except importlib.metadata.PackageNotFoundError as error:
        raise BateiaError("The report's charts need plotly. Run `pip install plotly`.") from error
    return base64.b64encode(gzip.compress(Path(str(file)).read_bytes(), compresslevel=6, mtime=0)).decode()
