"""The pin file, which says which version of each lookup table a build reads."""

import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import yaml

from bateia.core.errors import BateiaError, DataError
from bateia.core.turns import alone_in
from bateia.lookups.store import TABLE_NAME, VERSION_NAME, Store, Version

FORMAT = 1
_DIGEST = re.compile("[0-9a-f]{32}")
_HEADER = "# The lookup tables that builds read. `bateia deps update` writes this file; commit it.\n"


@dataclass(frozen=True)
class Pin:
    """The digest decides what is read. The version is its name in the store where it was pinned."""

    version: str
    digest: str


@dataclass(frozen=True)
class Update:
    """A table's pin beside the version that would replace it.

    `status` is `new` (no pin), `changed`, `current` (the same content), or `missing` (pinned, and not in the store).
    """

    name: str
    status: str
    pinned: Pin | None
    latest: Pin | None


class _PinLoader(yaml.BaseLoader):
    """Reads every value as text, and refuses a repeated name, which a merge of two branches can leave."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[object, object]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a name is repeated", problem_mark=node.start_mark)
        return dict(mapping.items())


def read(file: Path) -> dict[str, Pin]:
    """The pins by table. A file that does not exist has none."""
    if not file.exists():
        return {}
    try:
        document = yaml.load(file.read_bytes(), _PinLoader)
    except yaml.YAMLError as error:
        raise BateiaError(f"The pin file {file} is not valid YAML: {' '.join(str(error).split())}") from error
    match document:
        case {"format": str(found)} if found.isdecimal() and int(found) > FORMAT:
            raise BateiaError(f"The pin file {file} has format {found} and this bateia reads {FORMAT}. Upgrade it.")
        case {"format": "1", "tables": dict() | "" as tables, **others} if not others:
            return {name: _pin(file, name, entry) for name, entry in (tables or {}).items()}
    raise BateiaError(f"{file} is not a pin file: it must hold `format: {FORMAT}` and `tables:`, and nothing else.")


def _pin(file: Path, name: str, entry: object) -> Pin:
    match entry:
        case {"version": str(version), "digest": str(digest)} if (
            TABLE_NAME.fullmatch(name) and VERSION_NAME.fullmatch(version) and _DIGEST.fullmatch(digest)
        ):
            return Pin(version, digest)
    raise BateiaError(
        f"The pin of {name!r} in {file} needs a plain table name, a version and a whole digest."
        " Remove it, and let `bateia deps update` write it."
    )


def write(file: Path, pins: Mapping[str, Pin]) -> None:
    """Replace the file in one step."""
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    document = {"format": FORMAT, "tables": {name: asdict(pins[name]) for name in sorted(pins)}}
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        draft.write_text(_HEADER + yaml.safe_dump(document, sort_keys=False), newline="\n")
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def preview(file: Path, store: Store) -> list[Update]:
    """What `update` would do to each table in the file or the store."""
    pins, stored = read(file), store.names()
    return [_update(n, pins.get(n), store.get(n) if n in stored else None) for n in sorted({*pins, *stored})]


def update(file: Path, store: Store, name: str | None = None, version: str = "latest") -> list[Update]:
    """Pin a version of one table, or the latest of every table in the store. Other pins stay."""
    chosen = [store.get(table, version) for table in (store.names() if name is None else [name])]
    if not chosen:
        raise BateiaError(f"There is no lookup table in {store.folder} to pin. `bateia table upload` makes one.")
    for each in chosen:
        each.verify()
    with alone_in(file.resolve().parent):
        pins = read(file)
        write(file, pins | {each.name: Pin(each.version, each.digest) for each in chosen})
    return [_update(each.name, pins.get(each.name), each) for each in chosen]


def _update(name: str, pin: Pin | None, version: Version | None) -> Update:
    if version is None:
        return Update(name, "missing", pin, None)
    status = "new" if pin is None else "current" if pin.digest == version.digest else "changed"
    return Update(name, status, pin, Pin(version.version, version.digest))


def resolve(file: Path, store: Store) -> dict[str, Version]:
    """Each pinned table's version in this store, its Parquet file verified against the pin's digest."""
    found, problems = {}, []
    for name, pin in read(file).items():
        try:
            found[name] = _find(file, store, name, pin)
        except DataError as error:
            problems.append(str(error))
    if problems:
        raise DataError("\n".join(problems))
    return found


def _find(file: Path, store: Store, name: str, pin: Pin) -> Version:
    """The pinned version if it is here and intact, else the newest that has the same content."""
    damage = None
    for candidate in sorted(store.version_names(name), key=lambda found: (found == pin.version, found), reverse=True):
        try:
            version = store.get(name, candidate)
        except DataError as error:
            damage = damage or (error if candidate == pin.version else None)
            continue
        if version.digest == pin.digest:
            try:
                version.verify()
            except DataError as error:
                damage = damage or error
            else:
                return version
    raise damage or DataError(
        f"The pinned version {pin.version} of the lookup table {name} is missing: no version in {store.folder} has the"
        f" digest {pin.digest} that {file} asks for. Upload the same content here, or run `bateia deps update {name}`."
    )
