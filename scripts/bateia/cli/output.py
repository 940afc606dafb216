"""Printing for people and for programs. Text from data is never markup or a terminal control."""

import dataclasses
import datetime
import decimal
import json
import re
from collections.abc import Iterable, Sequence

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PIPED_WIDTH = 200
_NUMBERS = (int, float, decimal.Decimal)


class Figure(str):
    """A number that is already written out, and still stands to the right in a table."""


def is_figure(cell: object) -> bool:
    return type(cell) in (*_NUMBERS, Figure)


def console(*, stderr: bool = False) -> Console:
    """A console that reads no markup in strings, and does not squeeze tables when piped."""
    made = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not made.is_terminal:
        made.width = _PIPED_WIDTH
    return made


def printable(text: str) -> str:
    """The text with control characters, other than the line feed, spelled out."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(text: str = "", style: str = "") -> None:
    """Print one paragraph, and leave its wrapping to the terminal."""
    console().print(Text(printable(text), style=style), soft_wrap=True)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], *, grouped: bool = False) -> None:
    """Print rows under their headers, with numbers to the right and nulls blank. `grouped` marks thousands."""
    body = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, header in enumerate(headers):
        numeric = any(is_figure(row[index]) for row in body)
        table.add_column(Text(printable(header)), justify="right" if numeric else "left", overflow="fold")
    for row in body:
        cells = (f"{cell:,}" if grouped and type(cell) in _NUMBERS else cell for cell in row)
        table.add_row(*(Text("" if cell is None else printable(str(cell))) for cell in cells))
    console().print(table)


def print_json(document: object) -> None:
    """Print one JSON document. Decimals are strings, so that no cent is lost."""
    click.echo(json.dumps(document, indent=2, default=_plain))


def _plain(value: object) -> object:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return str(value)
