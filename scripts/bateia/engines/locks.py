"""Waits for a warehouse that another program holds. One writer excludes everybody, and one reader any writer."""

import math
import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import duckdb

from bateia.core.errors import BateiaError

WAIT_SECONDS = 10
_Opened = TypeVar("_Opened")


def when_free(path: Path | str, open_file: Callable[[], _Opened]) -> _Opened:
    """What `open_file` returns, tried again for BATEIA_LOCK_WAIT seconds while the file is locked."""
    seconds = patience()
    deadline = time.monotonic() + seconds
    while True:
        try:
            return open_file()
        except duckdb.Error as error:
            holder = _holder(str(error))
            if holder is None:
                raise
            if time.monotonic() >= deadline:
                raise BateiaError(
                    f"{path} is in use by {holder}, and was not free within {seconds:g} s. Let it finish, or close"
                    " it; a reader that stays open can use `bateia export` instead."
                ) from None
        time.sleep(0.1)


def patience() -> float:
    given = os.environ.get("BATEIA_LOCK_WAIT") or str(WAIT_SECONDS)
    try:
        if 0 <= float(given) < math.inf:
            return float(given)
    except ValueError:
        pass
    raise BateiaError(f'BATEIA_LOCK_WAIT must be a number of seconds, not "{given}".')


def _holder(message: str) -> str | None:
    """Who holds the file, if that is what DuckDB complains of."""
    if "Unique file handle conflict" in message:
        return "another connection of this program"
    if not re.search("Could not set lock|File is already open|used by another process", message):
        return None
    found = re.search(r"(?:held|open) in\s+(.+?) \(PID (\d+)\)", message)
    if not found:
        return "another program"
    try:
        command = Path(f"/proc/{found[2]}/cmdline").read_bytes().split(b"\0")
    except OSError:
        command = []
    names = {word.rpartition(b"/")[2] for word in command[:4]}
    program = "a bateia build" if b"bateia.dbt.worker" in names else "dbt" if b"dbt" in names else Path(found[1]).name
    return f"{program} (process {found[2]})"
