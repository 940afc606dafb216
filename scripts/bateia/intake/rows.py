"""A file's rows as a SQL relation of text: `c0`, `c1`... by position in the file, and `line`.

DuckDB reads a regular file directly. Whatever it refuses or would renumber goes through Python, into a regular copy.
"""

import csv
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from bateia.core.sql import file_literal, literal
from bateia.intake import limits
from bateia.intake.layout import SEPARATORS, Layout
from bateia.intake.records import SPACES, Record, is_blank, lines, records
from bateia.intake.report import EXAMPLES, Unreadable, counted

IRREGULAR = "bateia: irregular row"


@dataclass
class Copy:
    """The rows that Python passed on, and those that it did not."""

    sql: str
    blank_rows: int = 0
    repeated_headers: int = 0
    errors: list[Unreadable] = field(default_factory=list)


def trimmed(value: str) -> str:
    """SQL for a value without the space around it. Looking at both ends first is several times cheaper than trim."""
    bare = f"unicode({value}) between 33 and 126 and unicode({value}[-1]) between 33 and 126"
    return f"case when {bare} then {value} else trim({value}, {literal(SPACES)}) end"


def blank(values: Iterable[str]) -> str:
    """SQL that is true when none of the values holds anything but space."""
    first, *rest = values
    whole = f"trim(concat({', '.join([first, *rest])}), {literal(SPACES)})"
    return f"case when unicode({first}) between 33 and 126 then false else {whole} = '' end"


def _read_csv(path: Path, names: list[str], separator: str, *, header: bool, longest: int) -> str:
    # No value is the null string: DuckDB would accept it as one field too many.
    columns = ", ".join(f"{name}: 'varchar'" for name in names)
    return (
        f"read_csv({file_literal(path)}, columns = {{{columns}}}, header = {header}, delim = {literal(separator)}, "
        "quote = '\"', escape = '\"', auto_detect = false, strict_mode = true, nullstr = chr(10), "
        "allow_quoted_nulls = false, compression = 'none', hive_partitioning = false, parallel = false, "
        f"max_line_size = {longest}, buffer_size = {4 * longest})"
    )


def direct_source(path: Path, layout: Layout, target: Path) -> str:
    """DuckDB's reader over the rows below the header."""
    simple = layout.header.last_line == 1 and len(layout.header.fields) == layout.width
    if not simple:
        with path.open("rb") as file, target.open("wb") as out:
            for _ in range(layout.header.last_line):
                file.readline()
            shutil.copyfileobj(file, out)
    names = [f"c{place}" for place in range(layout.width)]
    longest = limits.RECORD_CHARACTERS // 2
    return _read_csv(path if simple else target, names, layout.separator, header=simple, longest=longest)


def direct(source: str, layout: Layout, *, multiline: bool) -> str:
    """The rows, numbered as if DuckDB skipped no line: the caller must check where the last one ends."""
    values = [f"c{place}" for place in range(layout.width)]
    named = len(layout.names)
    repeated = [f"{trimmed(values[place])} = {literal(text)}" for place, text in enumerate(_heading(layout)) if text]
    irregular = [blank(values), *repeated[:1]]
    # After more than one space, DuckDB takes an opening quote for text.
    irregular += [f"case when prefix({value}, '  ') then prefix(ltrim({value}), '\"') end" for value in values]
    if layout.width > named:
        irregular.append(f"not {blank(values[named:])}")
    line = f"{layout.header.last_line} + row_number() over ()"
    if multiline:
        whole = f"concat({', '.join(values)})"
        breaks = f"case when contains({whole}, chr(10)) then len(string_split({whole}, chr(10))) - 1 else 0 end"
        source = f"(select *, {breaks} as breaks from {source})"
        line += " + sum(breaks) over (rows unbounded preceding)::bigint - breaks"
    kept = [f"replace({value}, chr(13), '') as {value}" if multiline else value for value in values[:named]]
    checked = f"case when {' or '.join(irregular)} then error('{IRREGULAR}') else {line} end"
    return f"(select {', '.join(kept)}, {checked} as line from {source})"


def _heading(layout: Layout) -> list[str]:
    return [text.strip(SPACES) for text in layout.header.fields[: len(layout.names)]]


def careful(path: Path, layout: Layout, target: Path) -> Copy:
    """Copy the rows one by one, each with its line."""
    named, heading = len(layout.names), _heading(layout)
    names = [f"c{place}" for place in range(named)]
    source = _read_csv(target, ["line", *names], ",", header=False, longest=4 * limits.RECORD_CHARACTERS + 10**5)
    copy = Copy(f"(select * replace (line::bigint as line) from {source})")
    ragged: list[Record] = []
    ragged_count, last = 0, 0
    with path.open(encoding="utf-8-sig") as file, target.open("w", encoding="utf-8", newline="") as out:
        write = csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n").writerow
        below = islice(lines(file), layout.header.last_line, None)
        try:
            for row in records(below, layout.separator, layout.header.last_line + 1):
                last, _, fields = row
                first = fields[0].strip(SPACES)
                if not first and is_blank(fields):
                    copy.blank_rows += 1
                elif first == heading[0] and named > 1 and [text.strip(SPACES) for text in fields[:named]] == heading:
                    copy.repeated_headers += 1
                elif len(fields) != layout.width or (layout.width > named and not is_blank(fields[named:])):
                    ragged_count += 1
                    ragged += [row][: EXAMPLES - len(ragged)]
                else:
                    write([last, *fields[:named]])
        except Unreadable as error:
            copy.errors.append(error)
    if ragged:
        copy.errors.insert(0, _ragged(ragged, ragged_count, layout, at_end=ragged[-1].line == last and not copy.errors))
    return copy


def _ragged(rows: list[Record], count: int, layout: Layout, *, at_end: bool) -> Unreadable:
    def describe(row: Record) -> str:
        if len(row.fields) == layout.width:
            return f"line {row.line} has a value past the last named column"
        return f"line {row.line} has {len(row.fields)} (too {'few' if len(row.fields) < layout.width else 'many'})"

    advice = f"Correct {'it' if count == 1 else 'them'}: a value that holds a {SEPARATORS[layout.separator]} "
    advice += "or a line break needs double quotes around it."
    if at_end and len(rows[-1].fields) < layout.width:
        advice = f"The last row is short, so the file may have been cut off: get a fresh copy. Otherwise: {advice}"
    return Unreadable(
        f"has {counted(count, 'row')} with the wrong number of fields, where {layout.width} are expected: "
        f"{', '.join(map(describe, rows))}. {advice}",
        *(row.line for row in rows),
        count=count,
    )
