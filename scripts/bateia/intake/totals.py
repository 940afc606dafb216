"""Finds the row of totals that people add under a spreadsheet. Read as data, it would double every sum."""

from bateia.core.sql import name
from bateia.intake.converting import Target
from bateia.intake.report import Unreadable, printable

LABEL = r"(?i)(grand |sub ?)?(totals?|totais|sum|soma)( geral)?:?"


def totals_row(target: Target) -> Unreadable | None:
    """A fault if the last row is labelled as a total and holds the sum of the rows above it."""
    labels = [name(column.name) for column in target.columns if column.sql_type == "VARCHAR"]
    numbers = [column.name for column in target.columns if column.sql_type.startswith(("BIGINT", "DECIMAL", "DOUBLE"))]
    if not labels or not numbers:
        return None
    labelled = " or ".join(f"regexp_full_match({label}, '{LABEL}')" for label in labels)
    last = target.con.execute(
        f"select _source_line, {labelled} from {target.table} "
        f"where _source_line = (select max(_source_line) from {target.table})"
    ).fetchall()
    if not last or not last[0][1]:
        return None
    line = last[0][0]
    for column in numbers:
        value = f"{name(column)}::double"
        total, above, count = target.con.execute(
            f"select sum({value}) filter (_source_line = {line}), sum({value}) filter (_source_line < {line}), "
            f"count({value}) from {target.table}"
        ).fetchall()[0]
        if total and count > 2 and abs(total - above) <= abs(total) * 1e-9:
            return Unreadable(
                f"ends with a row of totals on {target.place} {line}: its {printable(column)} is the sum of the rows "
                "above. Delete that row, or it would be counted as data.",
                line,
            )
    return None
