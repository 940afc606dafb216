"""A report as titled sections, which print to a terminal or as Markdown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from bateia.cli import output


@dataclass(frozen=True)
class Section:
    """A title, a table if there are rows, and then lines of text."""

    title: str
    headers: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    lines: Sequence[str] = field(default_factory=list)
    style: str = ""


def print_sections(sections: Sequence[Section]) -> None:
    for section in sections:
        if section.rows or section.lines:
            output.say(f"\n{section.title}", f"bold {section.style}")
            if section.rows:
                output.print_table(section.headers, section.rows, grouped=True)
            for line in section.lines:
                output.say(line)


def markdown(sections: Sequence[Section]) -> str:
    parts = []
    for section in (section for section in sections if section.rows or section.lines):
        parts.append(f"### {escaped(section.title)}")
        if section.rows:
            numeric = [any(output.is_figure(cell) for cell in column) for column in zip(*section.rows, strict=True)]
            rule = "|" + "|".join("---:" if right else "---" for right in numeric) + "|"
            parts.append("\n".join([_line(section.headers), rule, *map(_line, section.rows)]))
        if section.lines:
            parts.append("\n".join(f"- {escaped(line)}" for line in section.lines))
    return "\n\n".join(parts)


def escaped(text: str) -> str:
    """Text that Markdown shows as it is. An underscore inside a word is no markup."""
    text = re.sub(r"[\\`*\[\]<>|&~#@$]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", r"\\\g<0>", output.printable(text))
    return text.replace("\n", "<br>")


def _line(cells: Sequence[object]) -> str:
    texts = ("" if cell is None else f"{cell:,}" if isinstance(cell, int | Decimal) else str(cell) for cell in cells)
    return "| " + " | ".join(map(escaped, texts)) + " |"
