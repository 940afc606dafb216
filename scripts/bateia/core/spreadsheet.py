"""CSV that is safe to open in a spreadsheet: text that would run as a formula gets an apostrophe in front."""

import re
from collections.abc import Collection

from duckdb import DuckDBPyConnection

from bateia.core import sql, types

# Text that already has apostrophes before such a sign gets one more, so that taking one off is always right.
_FORMULA = r"^('*(?:[\t\r]|[ \n]*[-=+@]))"
_MARKED = r"'\1"
_NUMERAL = "[-+][0-9.,]+([eE][-+]?[0-9]+)?"


def as_text(text: str) -> str:
    """One value or header."""
    return re.sub(_FORMULA, _MARKED, text)


def as_cells(con: DuckDBPyConnection, query: str, numerals: Collection[str] = ()) -> str:
    """A query for the same rows, with every value as the text of its cell.

    Numbers keep their sign, and so do those written as text in the columns `numerals`.
    """
    cells = []
    for position, (name, kind, *_) in enumerate(con.execute(f"from ({query}) limit 0").description, start=1):
        cell = f"cast(#{position} as varchar)"
        if types.family(str(kind)) not in types.NUMBERS:
            marked = f"regexp_replace({cell}, {sql.literal(_FORMULA)}, {sql.literal(_MARKED)})"
            cell = f"if(regexp_full_match({cell}, '{_NUMERAL}'), {cell}, {marked})" if name in numerals else marked
        cells.append(f"{cell} as {sql.name(as_text(name))}")
    return f"select {', '.join(cells)} from ({query})"
