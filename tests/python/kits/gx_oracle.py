"""Runs suites through real Great Expectations. It is a script for that tool's own environment: see `make test-gx`.

It reads a JSON list of jobs, each with `data` (a path), `expectations`, and optionally `parse_dates` or `sql`. For each
expectation it writes `saved` (as the tool saves it), `success`, `failed_rows` and `error`, or null if it is rejected.
"""

import json
import logging
import os
import sys
import warnings
from pathlib import Path

os.environ["GX_ANALYTICS_ENABLED"] = "false"

import great_expectations as gx
import pandas as pd
import sqlalchemy
from great_expectations.expectations.registry import get_expectation_impl


@sqlalchemy.event.listens_for(sqlalchemy.Engine, "connect")
def like_as_in_standard_sql(connection, _):
    connection.execute("pragma case_sensitive_like = on")


def batch_of(job):
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = {"globally": False}
    path = Path(job["data"])
    if job.get("sql"):
        address = f"sqlite:///{path}.sqlite"
        pd.read_csv(path).to_sql("data", address, index=False, if_exists="replace")
        asset = context.data_sources.add_sqlite("sql", connection_string=address).add_table_asset("data", "data")
        return asset.add_batch_definition_whole_table("all").get_batch()
    if path.suffix == ".parquet":
        return context.data_sources.pandas_default.read_parquet(path)
    return context.data_sources.pandas_default.read_csv(path, parse_dates=job.get("parse_dates"))


def judge(batch, given):
    try:
        expectation = get_expectation_impl(given["type"])(**given["kwargs"])
        saved = json.loads(json.dumps(expectation.configuration.to_json_dict()))
        expectation = get_expectation_impl(saved["type"])(**saved["kwargs"])
    except Exception:
        return None
    try:
        result = batch.validate(expectation, result_format={"result_format": "BASIC", "partial_unexpected_count": 0})
    except Exception as error:
        return {"saved": saved, "success": False, "failed_rows": None, "error": repr(error)}
    errors = [info for info in result.exception_info.values() if isinstance(info, dict)] or [result.exception_info]
    return {
        "saved": saved,
        "success": bool(result.success),
        "failed_rows": result.result.get("unexpected_count") if "element_count" in result.result else None,
        "error": errors[0].get("exception_message"),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable()
    answers = []
    for job in json.loads(Path(sys.argv[1]).read_text()):
        batch = batch_of(job)
        answers.append([judge(batch, given) for given in job["expectations"]])
    Path(sys.argv[2]).write_text(json.dumps(answers))
