"""Where the store, the pin file and the warehouse are."""

import os
from dataclasses import dataclass
from pathlib import Path

from bateia.lookups.store import Store

PIN_FILE = "deps.yml"


@dataclass(frozen=True)
class Places:
    """The paths that the user chose. Each one left out comes from the environment, or else from the project."""

    project_dir: Path | None = None
    warehouse: Path | None = None
    lookups_dir: Path | None = None
    deps_file: Path | None = None

    def warehouse_file(self) -> Path:
        return Path(self.warehouse or os.environ.get("BATEIA_WAREHOUSE") or "bateia.duckdb").absolute()

    def store(self) -> Store:
        chosen = self.lookups_dir or os.environ.get("BATEIA_LOOKUPS_DIR")
        return Store(Path(chosen).absolute() if chosen else self.warehouse_file().parent / "lookups")

    def pin_file(self) -> Path:
        chosen = self.deps_file or os.environ.get("BATEIA_DEPS_FILE")
        return Path(chosen or (self.project_dir or Path()) / PIN_FILE).absolute()
