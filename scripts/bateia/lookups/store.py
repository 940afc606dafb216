"""The store: a folder for each table, and in it a folder for each version, with its rows and a manifest.

A version is written under a hidden name and then renamed, so it is there whole or not at all.
"""

import json
import os
import re
import shutil
import time
import uuid
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from pathlib import Path

import duckdb

from bateia.core import sql
from bateia.core.errors import BateiaError, DataError
from bateia.lookups import content
from bateia.lookups.content import StoredColumn

FORMAT = 1
TABLE_NAME = re.compile("[a-z][a-z0-9_]{0,62}")
VERSION_NAME = re.compile("v[0-9]{14}")
_VERSION_TIME = "v%Y%m%d%H%M%S"
_ROWS, _MANIFEST, _SCRATCH = "rows.parquet", "manifest.json", ".scratch-"
_SCRATCH_LIFE_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Version:
    """One immutable version of a lookup table. `source` is the file or kind of frame that it came from."""

    name: str
    version: str
    digest: str
    key: str
    rows: int
    columns: tuple[StoredColumn, ...]
    source: str
    path: Path

    @property
    def relation(self) -> str:
        """DuckDB SQL that reads the rows."""
        return content.parquet(self.path)

    def verify(self) -> None:
        """Raise DataError unless the stored rows still have this digest."""
        try:
            with content.connect() as con:
                intact = content.measure(con, self.relation, self.key) == (self.rows, self.digest)
        except (duckdb.Error, UnicodeError):
            intact = False
        if not intact:
            raise DataError(
                f"Version {self.version} of the lookup table {self.name} was altered after its upload: {self.path} is"
                f" missing or no longer has the digest {self.digest}. Restore it, or upload the same content again."
            )


def check_table_name(name: str) -> None:
    """Refuse a name that is not safe as both a folder and a model."""
    if not (isinstance(name, str) and TABLE_NAME.fullmatch(name)):
        raise BateiaError(
            f"{name!r} is not a plain table name. Use up to 63 of a-z, 0-9 and _, starting with a letter."
        )


@dataclass(frozen=True)
class Store:
    """The lookup tables under one folder, which need not exist yet."""

    folder: Path

    def names(self) -> list[str]:
        """The tables that have a version."""
        return [name for name in _entries(self.folder, TABLE_NAME) if self.version_names(name)]

    def version_names(self, name: str) -> list[str]:
        """A table's versions, oldest first. There are none of an unknown table."""
        check_table_name(name)
        return _entries(self.folder / name, VERSION_NAME)

    def history(self, name: str) -> list[Version]:
        """A table's versions, oldest first."""
        return [self.get(name, version) for version in self._known_versions(name)]

    def get(self, name: str, version: str = "latest") -> Version:
        """A version by its name, or the `latest` or `previous` one."""
        known = self._known_versions(name)
        version = dict(zip(("latest", "previous"), reversed(known), strict=False)).get(version, version)
        if version not in known:
            raise BateiaError(f"{name} has no version {version!r}. `bateia table history {name}` lists them.")
        return _load(self.folder.absolute() / name / version)

    def add(self, con: duckdb.DuckDBPyConnection, name: str, query: str, key: str, source: str) -> Version:
        """Store the checked rows of `query` as the table's newest version."""
        check_table_name(name)
        self._sweep()
        draft = self._scratch()
        draft.mkdir(parents=True)
        try:
            con.execute(f"copy ({query}) to {sql.literal(str(draft / _ROWS))} (format parquet)")
            rows, digest = content.measure(con, content.parquet(draft / _ROWS), key)
            columns = [asdict(column) for column in content.columns_of(con, content.parquet(draft / _ROWS))]
            manifest = {"digest": digest, "key": key, "rows": rows, "columns": columns, "source": source}
            (draft / _MANIFEST).write_text(json.dumps({"format": FORMAT, **manifest}, indent=2) + "\n")
            for file in draft.iterdir():
                with file.open("r+b") as written:
                    os.fsync(written.fileno())
            return _load(self._claim(name, draft))
        except duckdb.IOException as error:
            raise BateiaError(f"Cannot write to the store {self.folder}: {error}") from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def remove(self, name: str) -> list[str]:
        """Remove all of a table's versions at once, and return their names."""
        versions = self._known_versions(name)
        removed = (self.folder / name).rename(self._scratch())
        shutil.rmtree(removed)
        return versions

    def _known_versions(self, name: str) -> list[str]:
        if versions := self.version_names(name):
            return versions
        hint = "".join(f" Did you mean {near}?" for near in get_close_matches(name, self.names(), n=1))
        raise BateiaError(f"There is no lookup table {name} in {self.folder}.{hint}")

    def _claim(self, name: str, draft: Path) -> Path:
        """Rename the draft to this second, or to the first free second after the newest version."""
        table = self.folder.absolute() / name
        while True:
            version = datetime.now(UTC).strftime(_VERSION_TIME)
            newest = max(self.version_names(name), default="")
            if version <= newest:
                version = (datetime.strptime(newest, _VERSION_TIME) + timedelta(seconds=1)).strftime(_VERSION_TIME)
            table.mkdir(exist_ok=True)
            try:
                return draft.rename(table / version)
            except OSError:
                # A rename never replaces a folder that holds files: another upload took the name first.
                if not (table / version).is_dir():
                    raise

    def _scratch(self) -> Path:
        return self.folder.absolute() / f"{_SCRATCH}{uuid.uuid4().hex}"

    def _sweep(self) -> None:
        """Remove what killed uploads left, once it is too old to belong to a running one."""
        for scratch in self.folder.glob(f"{_SCRATCH}*"):
            with suppress(OSError):
                if time.time() - scratch.stat().st_mtime > _SCRATCH_LIFE_SECONDS:
                    shutil.rmtree(scratch)


def _entries(folder: Path, pattern: re.Pattern[str]) -> list[str]:
    if not folder.is_dir():
        return []
    return sorted(entry.name for entry in folder.iterdir() if pattern.fullmatch(entry.name) and entry.is_dir())


def _load(folder: Path) -> Version:
    name, version = folder.parent.name, folder.name
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise BateiaError(f"{folder} has format {manifest['format']} and this bateia reads {FORMAT}. Upgrade it.")
        columns = tuple(StoredColumn(column["name"], column["type"]) for column in manifest["columns"])
        digest, key, rows, source = (manifest[field] for field in ("digest", "key", "rows", "source"))
    except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
        raise DataError(
            f"Version {version} of the lookup table {name} was altered after its upload: {folder / _MANIFEST} is"
            " missing or damaged. Restore it, or remove that version's folder and upload the same content again."
        ) from error
    return Version(name, version, digest, key, rows, columns, source, folder / _ROWS)
