"""A column of the server's, and the type that holds its values exactly in DuckDB."""

import re
from dataclasses import dataclass

from bateia.core import sql

_SAME = ("smallint", "integer", "bigint", "boolean", "date", "real", "double precision")
_RENAMED = {
    "timestamp without time zone": "timestamp",
    "timestamp with time zone": "timestamptz",
    "time without time zone": "time",
    "interval": "interval",
    "bytea": "blob",
}
MOST_DIGITS = 38


@dataclass(frozen=True)
class ServerColumn:
    """`stored` is its type as the server writes it."""

    name: str
    stored: str

    @property
    def is_list(self) -> bool:
        return self.stored.endswith("[]")

    @property
    def is_open_number(self) -> bool:
        """A `numeric` with no scale, as every sum is. Only its values tell which decimal holds it."""
        return self.stored == "numeric"

    @property
    def local(self) -> str:
        """Any type that DuckDB lacks is text."""
        item = self.stored.removesuffix("[]")
        digits = re.fullmatch(r"numeric\((\d+),(\d+)\)", item)
        if digits and int(digits[2]) <= int(digits[1]) <= MOST_DIGITS:
            local = item
        else:
            item = re.sub(r"\(\d+\)", "", item)
            local = item if item in _SAME else _RENAMED.get(item, "varchar")
        if self.is_list:
            return "varchar" if local == "blob" else f"{local}[]"
        return local

    @property
    def sent(self) -> str:
        """What the server selects."""
        if self.local == "blob":
            return f"encode({sql.name(self.name)}, 'hex')"
        return f"to_json({sql.name(self.name)}::text[])" if self.local.endswith("[]") else sql.name(self.name)

    def read(self, text: str) -> str:
        """The value of the text that the server sent."""
        if self.local == "blob":
            return f"unhex({text})"
        if self.local.startswith("interval"):
            text = f"replace({text}, '+', '')"
        return f"{text}::json::varchar[]::{self.local}" if self.local.endswith("[]") else f"{text}::{self.local}"
