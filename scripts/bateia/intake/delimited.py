"""Loads a text file: directly when DuckDB's reading of it adds up, else through Python."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from bateia.core.sql import literal, name
from bateia.intake import rows
from bateia.intake.contract import Contract
from bateia.intake.converting import Outcome, Target, convert
from bateia.intake.encoding import Scan, as_utf8, scan
from bateia.intake.layout import SEPARATORS, Layout, find_layout
from bateia.intake.report import Unreadable, counted, shown
from bateia.intake.values import Cells

_ROWS_THAT_SHOW_A_PATTERN = 20


@dataclass
class TextFile:
    """A file of separated values, as UTF-8."""

    path: Path
    scan: Scan
    layout: Layout
    scratch: Path
    form: dict[str, Any]
    place = "line"

    @classmethod
    def open(cls, path: Path, found: Scan, contract: Contract | None, scratch: Path) -> "TextFile":
        text, encoding = as_utf8(path, found, scratch / "utf8")
        layout = find_layout(text, contract)
        form = {
            "format": "csv",
            "encoding": encoding,
            "line_ends": found.line_ends if encoding in ("UTF-8", "Windows-1252") else None,
            "separator": layout.separator,
            "header_line": layout.header.line,
            "title_rows": layout.titles,
            "blank_rows": 0,
            "repeated_headers": 0,
            "empty_columns": max(layout.width, len(layout.header.fields)) - len(layout.names),
        }
        return cls(text, found if text == path else scan(text), layout, scratch, form)

    @property
    def names(self) -> list[str]:
        return self.layout.names

    @property
    def header_line(self) -> int:
        return self.layout.header.line

    def cells(self, positions: dict[str, int]) -> dict[str, Cells]:
        sample = [row.fields for row in self.layout.sample if len(row.fields) == self.layout.width]
        return {
            column: Cells(f"c{place}", [fields[place] for fields in sample], separator=self.layout.separator)
            for column, place in positions.items()
        }

    def read(self, target: Target, positions: dict[str, int]) -> Outcome:
        layout, cells = self.layout, self.cells(positions)
        errors: list[Unreadable] = []
        if done := self._directly(target, cells):
            relation, outcome = done
            self.form["blank_rows"] = self.scan.empty_last_lines
        else:
            copy = rows.careful(self.path, layout, self.scratch / "rows")
            relation, errors, outcome = copy.sql, copy.errors, convert(target, copy.sql, cells)
            self.form.update(blank_rows=copy.blank_rows, repeated_headers=copy.repeated_headers)
        last = [c for c in target.columns if positions.get(c.name) == layout.width - 1 and c.sql_type != "VARCHAR"]
        if self.scan.open_end and last and not errors:
            errors = self._cut_in_last_value(target, relation, clock="TIME" in last[0].sql_type)
        outcome.faults[:0] = [error.fault(target.file) for error in errors]
        return outcome

    def _directly(self, target: Target, cells: dict[str, Cells]) -> tuple[str, Outcome] | None:
        layout = self.layout
        gaps = bool(layout.sample) and layout.sample[-1].last_line - layout.header.last_line > sum(
            row.last_line - row.line + 1 for row in layout.sample
        )
        if self.scan.spliced_quotes or gaps or not layout.sample:
            return None
        source = rows.direct_source(self.path, layout, self.scratch / "body")
        seen = any(row.last_line > row.line for row in layout.sample)
        for multiline in (True,) if seen else (False, True):
            relation = rows.direct(source, layout, multiline=multiline)
            try:
                outcome = convert(target, relation, cells)
            except (duckdb.InvalidInputException, duckdb.NotImplementedException, UnicodeDecodeError):
                return None
            if self._last_line(target, multiline) == self.scan.last_line:
                return relation, outcome
        return None

    def _last_line(self, target: Target, multiline: bool) -> int | None:
        """Where the table's last row ends. A line that was not counted makes this too low, never too high."""
        texts = [name(column.name) for column in target.columns if multiline and column.sql_type == "VARCHAR"]
        breaks = f"len(string_split(concat('', {', '.join(texts)}), chr(10))) - 1" if texts else "0"
        found = target.con.execute(
            f"select _source_line + {breaks} from {target.table} "
            f"where _source_line = (select max(_source_line) from {target.table})"
        ).fetchall()
        return int(found[0][0]) if found else None

    def _cut_in_last_value(self, target: Target, relation: str, *, clock: bool) -> list[Unreadable]:
        """With no final line end, `13.2` under a column that is all like `13.29` is a value cut short."""
        value = f"trim(c{self.layout.width - 1})"
        digits = literal("[0-9]+" if clock else "^[^0-9]*[0-9]+")
        shape = f"regexp_replace(regexp_replace({value}, {digits}, '9', 'g'), '[0-9]', '9', 'g')"
        shapes = target.con.execute(
            f"select {shape}, count(*), max(line) as last, arg_max({value}, line) from {relation} "
            "group by 1 order by last desc limit 3"
        ).fetchall()
        if len(shapes) != 2:
            return []
        (odd, odd_count, line, text), (usual, usual_count, _, example) = shapes
        if odd_count > 1 or usual_count < _ROWS_THAT_SHOW_A_PATTERN or not usual.startswith(odd):
            return []
        message = (
            f"seems to be cut off on line {line}: it ends in {shown(text)}, where every other row has a value like "
            f"{shown(example)}. Get a fresh copy. If the row is whole, add a line break after it."
        )
        return [Unreadable(message, line)]

    def notes(self) -> list[str]:
        form = self.form
        skipped = {
            "title row": len(self.layout.titles),
            "blank row": form["blank_rows"],
            "repeated header": form["repeated_headers"],
            "empty column": form["empty_columns"],
        }
        notes = {
            f"encoding {form['encoding']}": form["encoding"] != "UTF-8",
            f"{form['line_ends']} line ends": form["line_ends"] in ("CR", "mixed"),
            "sep= line": self.layout.declared,
            f"{SEPARATORS[self.layout.separator]} separator": self.layout.separator != ",",
        } | {f"{counted(count, noun)} skipped": count for noun, count in skipped.items()}
        return [note for note, applies in notes.items() if applies]
