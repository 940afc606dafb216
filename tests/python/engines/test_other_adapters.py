"""On an adapter that bateia does not support, it refuses once, before anything is built, or is turned off."""

import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

# DuckDB under another name. Its macros are not inherited, so dbt finds none of bateia's for it.
ADAPTER = """
from dbt.adapters.base import AdapterPlugin
from dbt.adapters.duckdb import DuckDBAdapter, DuckDBConnectionManager, DuckDBCredentials
from pathlib import Path

class Credentials(DuckDBCredentials):
    type = "otherdb"

class Connections(DuckDBConnectionManager):
    TYPE = "otherdb"

class OtherdbAdapter(DuckDBAdapter):
    ConnectionManager = Connections

    def list_schemas(self, database):
        return ["main"]

    def list_relations_without_caching(self, schema):
        return []

Plugin = AdapterPlugin(OtherdbAdapter, Credentials, str(Path(__file__).parent))
"""
FILES = {
    "adapter/dbt/adapters/otherdb/__init__.py": ADAPTER,
    "adapter/dbt/adapters/otherdb/__version__.py": "version = '1.0.0'",
    "adapter/dbt/adapters/otherdb/dbt_project.yml": "name: dbt_otherdb\nversion: '1.0'\nconfig-version: 2",
    "profiles.yml": "other: {target: cloud, outputs: {cloud: {type: otherdb, path: bateia.duckdb}}}",
    "models/plain.sql": "{{ config(materialized='table', meta={'bateia_publish': true}) }} select 1 as n",
    "models/padded.sql": "select {{ bateia.pad_zeros('n', 3) }} as n from {{ ref('plain') }}",
    "models/rules.yml": """
models:
  - name: plain
    columns:
      - name: n
        data_tests:
          - not_null
          - bateia.between: {arguments: {min: 5}}
          - bateia.matches: {arguments: {pattern: a}}
          - bateia.relationship: {arguments: {to: ref('padded')}}
""",
}


def test_one_refusal_and_the_way_round_it(shop):
    shop.new_project(FILES)
    shop.env["PYTHONPATH"] += f":{shop.folder / 'adapter'}"

    def build(**env):
        return shop.run(Path(sys.executable).with_name("dbt"), "build", **env)

    refused = build()
    assert refused.returncode == 2
    assert refused.stdout.count("The target cloud is on otherdb") == 1, refused.stdout
    assert "skip_other_adapters: true" in refused.stdout
    assert shop.sql("select table_name from information_schema.tables") == []

    off = build(BATEIA_SKIP_OTHER_ADAPTERS="true")
    assert "PASS not_null_plain_n" in off.stdout, off.stdout
    assert "This uses bateia's SQL, so disable it on that target" in off.stdout
    assert shop.sql("select table_name from information_schema.tables") == [("plain",)]
