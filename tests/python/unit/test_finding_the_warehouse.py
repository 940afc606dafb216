"""Every command finds the project, target and warehouse that dbt would."""

import os
from importlib.metadata import version
from unittest import mock

import pytest

from bateia.core.errors import BateiaError
from bateia.dbt.profiles import DbtProfile
from bateia.dbt.project import bundled_folder, find_project

PROFILES = """
p:
  target: dev
  outputs:
    dev: {type: duckdb, path: dev.duckdb}
    prod: {type: duckdb, path: "{{ env_var('PLACE', 'prod') }}.duckdb"}
    server: {type: postgres, host: db, port: "{{ env_var('PORT', '5') | as_number }}", password: s3cret}
    cluster: {type: spark}
    cloud: {type: snowflake}
q: {target: only, outputs: {only: {type: duckdb, path: q.duckdb}}}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("BATEIA_", "DBT_"))]:
        monkeypatch.delenv(name)
    (tmp_path / "p" / "models").mkdir(parents=True)
    (tmp_path / "p" / "dbt_project.yml").write_text("name: p\nprofile: p")
    (tmp_path / "p" / "profiles.yml").write_text(PROFILES)
    (tmp_path / "profiles.yml").write_text(PROFILES.replace("dev.duckdb", "elsewhere.duckdb"))
    monkeypatch.chdir(tmp_path / "p")
    return tmp_path / "p"


@pytest.mark.parametrize(
    ("variables", "flags", "engine", "file"),
    [
        ({}, {}, "duckdb", "dev.duckdb"),
        ({"DBT_TARGET": "prod", "PLACE": "x"}, {}, "duckdb", "x.duckdb"),
        ({"DBT_TARGET": "dev", "DBT_ENGINE_TARGET": "prod"}, {}, "duckdb", "prod.duckdb"),
        ({"DBT_PROFILE": "p", "DBT_ENGINE_PROFILE": "q"}, {}, "duckdb", "q.duckdb"),
        ({"DBT_PROFILES_DIR": ".", "DBT_ENGINE_PROFILES_DIR": ".."}, {}, "duckdb", "elsewhere.duckdb"),
        ({"DBT_ENGINE_TARGET": "server"}, {}, "postgres", "dev.duckdb"),
        ({"DBT_TARGET": "server", "BATEIA_WAREHOUSE": "w.duckdb"}, {}, "postgres", "w.duckdb"),
        ({"DBT_TARGET": "server"}, {"warehouse": "w.duckdb"}, "duckdb", "w.duckdb"),
        ({"DBT_TARGET": "cluster"}, {}, "spark", "dev.spark.duckdb"),
        ({"BATEIA_ENGINE": "spark"}, {"engine": "postgres"}, "postgres", "dev.duckdb"),
        ({"BATEIA_ENGINE": "duckdb"}, {"warehouse": "x.spark.duckdb"}, "spark", "x.spark.duckdb"),
        ({"DBT_TARGET": "absent", "BATEIA_WAREHOUSE": "w.duckdb"}, {}, "duckdb", "w.duckdb"),
    ],
)
def test_the_engine_and_its_file(folder, monkeypatch, variables, flags, engine, file):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    project = find_project(**flags)
    assert (project.engine.name, project.warehouse) == (engine, folder / file)


def test_the_project_is_above_this_folder_or_where_dbt_is_told(folder, monkeypatch):
    monkeypatch.chdir("models")
    assert find_project().warehouse == folder / "dev.duckdb"
    monkeypatch.chdir(folder.parent)
    assert find_project().folder == bundled_folder()
    monkeypatch.setenv("DBT_ENGINE_PROJECT_DIR", "p")
    assert find_project().folder == folder


def test_a_dotenv_file_counts_where_dbt_reads_it(folder):
    (folder / ".env").write_text("DBT_TARGET=prod")
    with mock.patch.dict(os.environ):
        found = find_project().warehouse.name
    assert found == ("dev.duckdb" if version("dbt-core").startswith("1.11.") else "prod.duckdb")


def test_a_server_is_the_targets_and_its_password_is_never_shown(folder):
    engine = find_project(engine="postgres").engine
    assert (engine.server["host"], engine.server["port"]) == ("db", "5")
    assert "s3cret" not in repr(engine)
    (folder / "profiles.yml").write_text("p: {password: s3cret: [}")
    with pytest.raises(BateiaError, match="line 1") as refusal:
        find_project()
    assert "s3cret" not in str(refusal.value)


def test_a_target_that_cannot_be_used_is_named(folder, monkeypatch):
    monkeypatch.setenv("DBT_TARGET", "cloud")
    with pytest.raises(BateiaError, match="cloud is on snowflake"):
        find_project()
    with pytest.raises(BateiaError, match="dev and prod are all on duckdb"):
        DbtProfile(folder).target_of("duckdb")
