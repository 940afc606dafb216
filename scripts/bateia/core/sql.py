"""The only ways that outside text enters DuckDB SQL from Python, besides bound parameters."""

import re
from pathlib import Path


def literal(text: str) -> str:
    """A string literal."""
    return "'" + text.replace("'", "''") + "'"


def name(*parts: str) -> str:
    """A quoted name: `name("published", "ledger")`."""
    return ".".join('"' + part.replace('"', '""') + '"' for part in parts)


def file_literal(path: Path) -> str:
    """A literal that reads exactly this file: DuckDB's readers take paths as globs."""
    return literal(re.sub(r"[\[*?]", r"[\g<0>]", str(path.absolute())))
