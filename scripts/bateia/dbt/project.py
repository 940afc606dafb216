"""Finds the dbt project and its warehouse, without importing dbt."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bateia.core.errors import BateiaError

DEFAULT_WAREHOUSE = "bateia.duckdb"
ENGINES = ("duckdb", "spark")
SPARK_SUFFIX = ".spark.duckdb"


@dataclass(frozen=True)
class Project:
    """A dbt project and the DuckDB file that it builds, or that mirrors Spark's records. Paths are absolute."""

    folder: Path
    warehouse: Path
    throwaway: bool = False  # Written by bateia for one run, so no setting in the environment is meant for it.

    @property
    def is_bundled(self) -> bool:
        return self.folder == bundled_folder()

    @property
    def engine(self) -> str:
        return "spark" if self.warehouse.name.endswith(SPARK_SUFFIX) else "duckdb"


def bundled_folder() -> Path:
    """The Olist project: inside the package when installed from a wheel, else the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "olist" if (package / "olist").is_dir() else package.parent.parent


def find_project(
    project_dir: Path | str | None = None, warehouse: Path | str | None = None, engine: str | None = None
) -> Project:
    """The given project, else the one in this folder, else the Olist project."""
    project = _find_project(project_dir, warehouse)
    engine = engine or (os.environ.get("BATEIA_ENGINE") if project.engine == "duckdb" else None) or project.engine
    if engine not in ENGINES:
        raise BateiaError(f"The engine must be {' or '.join(ENGINES)}, not {engine!r}.")
    if engine == project.engine:
        return project
    if engine == "duckdb":
        raise BateiaError(f"{project.warehouse} is named as Spark's records are. Give DuckDB another --warehouse.")
    name = project.warehouse.name.removesuffix(".duckdb") + SPARK_SUFFIX
    return Project(project.folder, project.warehouse.with_name(name))


def _find_project(project_dir: Path | str | None, warehouse: Path | str | None) -> Project:
    if project_dir is None:
        project_dir = Path() if Path("dbt_project.yml").is_file() else bundled_folder()
    folder = Path(project_dir).resolve()
    if not (folder / "dbt_project.yml").is_file():
        raise BateiaError(f"{folder} holds no dbt_project.yml. Point --project-dir at a dbt project.")

    if given := warehouse or os.environ.get("BATEIA_WAREHOUSE"):
        return Project(folder, Path(given).expanduser().resolve())
    if folder == bundled_folder():
        return Project(folder, Path(DEFAULT_WAREHOUSE).resolve())
    return Project(folder, profile_path(folder, {}))


def profiles_folder(folder: Path) -> Path:
    """Where dbt, run in the project's folder, finds profiles.yml."""
    if given := os.environ.get("DBT_PROFILES_DIR"):
        return Path(given).resolve()
    return folder if (folder / "profiles.yml").is_file() else Path.home() / ".dbt"


def profile_path(folder: Path, overrides: dict[str, str]) -> Path:
    """The DuckDB file that the project's profile names, with `overrides` added to the environment."""
    import jinja2.sandbox
    import yaml

    environment = os.environ | overrides

    def render(text: Any) -> str:
        jinja = jinja2.sandbox.SandboxedEnvironment()
        jinja.filters |= {"as_text": str, "as_native": str}
        return jinja.from_string(str(text)).render(
            env_var=lambda name, default=None: environment[name] if default is None else environment.get(name, default)
        )

    profiles = profiles_folder(folder) / "profiles.yml"
    try:
        name = environment.get("DBT_PROFILE") or yaml.safe_load((folder / "dbt_project.yml").read_bytes())["profile"]
        profile = yaml.safe_load(profiles.read_bytes())[render(name)]
        target = environment.get("DBT_TARGET") or render(profile.get("target", "default"))
        return (folder / Path(render(profile["outputs"][target]["path"])).expanduser()).resolve()
    except (OSError, KeyError, TypeError, AttributeError, yaml.YAMLError, jinja2.TemplateError) as error:
        raise BateiaError(
            f"Cannot tell the project's DuckDB file from {profiles} ({type(error).__name__}: {error})."
        ) from error
