"""Splits lines into records and fields in Python: for a file's first lines, and for files that DuckDB refuses."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from bateia.intake import limits
from bateia.intake.report import Unreadable

# What is trimmed from both ends of a value. A byte-order mark turns up inside files that were joined.
SPACES = " \t\n\r\v\f\xa0\u2007\u2009\u202f\u3000\ufeff"

_OPENING = re.compile(r' *+"')
_QUOTED = re.compile(r'[^"]*+(?:""[^"]*+)*+')
_CLOSING = re.compile(r'" *')
_QUOTE_ADVICE = 'Close the quote or remove it. A quote inside a quoted value is written twice ("").'


class Record(NamedTuple):
    line: int
    last_line: int
    fields: list[str]


def is_blank(fields: list[str]) -> bool:
    return not "".join(fields).strip(SPACES)


def lines(file: TextIO) -> Iterator[str]:
    """The file's lines, none longer than the limit."""
    for number, text in enumerate(iter(lambda: file.readline(limits.RECORD_CHARACTERS + 2), ""), 1):
        if len(text) - text.endswith("\n") > limits.RECORD_CHARACTERS:
            raise Unreadable(
                f"has a row on line {number} that is longer than the limit of {limits.RECORD_CHARACTERS:,} "
                "characters. Shorten it, or check that this is a CSV file.",
                number,
            )
        yield text


def records(source: Iterator[str], separator: str, line: int = 1) -> Iterator[Record]:
    """The records in `source`, whose first line has the number `line`."""
    word = f'[^"{separator}\\n]*+'
    only_wrapped = re.compile(f'(?:(?:"{word}"|{word})[{separator}\\n])++').fullmatch
    for text in source:
        if '"' in text and not (text.endswith("\n") and only_wrapped(text)):
            record = _quoted_record(text, source, separator, line)
        else:
            record = Record(line, line, text.rstrip("\n").replace('"', "").split(separator, limits.FIELDS))
        if len(record.fields) > limits.FIELDS:
            raise too_wide(line)
        yield record
        line = record.last_line + 1


def too_wide(line: int) -> Unreadable:
    return Unreadable(
        f"has more columns on line {line} than the limit of {limits.COLUMNS:,}. Remove those that you do not need.",
        line,
    )


def _quoted_record(text: str, source: Iterator[str], separator: str, first: int) -> Record:
    fields: list[str] = []
    line, at, size = first, 0, len(text)
    while len(fields) <= limits.FIELDS:
        opening = _OPENING.match(text, at)
        if not opening:
            end = text.find(separator, at)
            if end < 0:
                fields.append(text[at:].rstrip("\n"))
                break
            fields.append(text[at:end])
            at = end + 1
            continue
        opened, at, parts = line, opening.end(), []
        while (end := _end(_QUOTED, text, at)) == len(text):
            parts.append(text[at:])
            text, at, line = next(source, ""), 0, line + 1
            size += len(text)
            if not text:
                raise _unclosed(opened, "before the end of the file, which may have been cut off")
            if size > limits.RECORD_CHARACTERS:
                raise _unclosed(opened, f"within the limit of {limits.RECORD_CHARACTERS:,} characters for a row")
        fields.append(("".join(parts) + text[at:end]).replace('""', '"'))
        at = _end(_CLOSING, text, end) + 1
        if (following := text[at - 1 : at]) in ("", "\n"):
            break
        if following != separator:
            raise _unclosed(opened, f"at the end of its value: the next quote, on line {line}, is followed by text")
    return Record(first, line, fields)


def _end(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def _unclosed(line: int, where: str) -> Unreadable:
    return Unreadable(f"has an unclosed quote on line {line}. It is not closed {where}. {_QUOTE_ADVICE}", line)
