"""What bateia knows of DuckDB's type names, and of the columns that it adds to a table."""

import re

PLACE_COLUMNS = ("_source_file", "_source_line")
TAG_COLUMNS = ("_failed_rules", "_warnings")
BOOKKEEPING = (*PLACE_COLUMNS, *TAG_COLUMNS)
# The conditions that split tagged rows.
IS_KEPT, IS_REJECTED = "_failed_rules is null", "_failed_rules is not null"
NUMBERS = ("integer", "decimal", "float")

# A family's own name belongs to it.
_FAMILIES = {
    "integer": "U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER",
    "decimal": r"DECIMAL(\([0-9, ]*\))?",
    "float": "FLOAT|DOUBLE",
    "boolean": "BOOLEAN",
    "text": r"TEXT|VARCHAR|ENUM\(.*\)",
    "date": "DATE",
    "timestamp": "TIMESTAMP(_S|_MS|_NS)?",
    "time": "TIME(_NS)?",
}


def family(type_name: str) -> str | None:
    """integer, decimal, float, boolean, text, date, timestamp or time. Lists, time zones and the rest have none."""
    return next((name for name, types in _FAMILIES.items() if re.fullmatch(types, type_name, re.I | re.S)), None)


def content_columns(columns: dict[str, str]) -> dict[str, str]:
    """The columns that two tables are compared by: all but where a row came from and what it was warned of."""
    return {name: kind for name, kind in columns.items() if name not in (*PLACE_COLUMNS, "_warnings", "_bad_values")}
