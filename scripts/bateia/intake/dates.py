"""Reads dates and times. A column has one spelling, and the order of day and month is never guessed."""

import re
from collections import Counter

from bateia.core.sql import literal
from bateia.intake.contract import Column
from bateia.intake.values import Cells, Doubt, Reader, Settings

_DATE = r"([0-9]{1,4})([-/.])([0-9]{1,2})([-/.])([0-9]{1,4})"
_CLOCK = r"([0-9]{1,2}):([0-5][0-9])(?::([0-5][0-9])(?:[.,]([0-9]{1,6})0*)?)?\pZ*(?:([AaPp])\.?[Mm]\.?)?"
_CLOCK_PARTS = ["hour", "minute", "second", "fraction", "half"]
_PLAIN_DATE = "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}"
_PLAIN_CLOCK = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]{1,6})?"
_ORDERS = {"dmy": "day first", "mdy": "month first"}
_HINTS = {
    r".*:[0-9]{2}(\.[0-9]+)? ?(Z|UTC|GMT|[+-][0-9]{2}(:?[0-9]{2})?)": (
        "Times carry no zone: convert them to one zone and remove the offset."
    ),
    r"[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2}([ T,].*)?": "A two-digit year does not give the century: write all four.",
    r"[0-9]{5}([.,][0-9]+)?": "That looks like a spreadsheet serial number: format the column as dates and save again.",
    r"#+": "A spreadsheet shows #### in a column that is too narrow: widen it and save again.",
}


class Times(Reader):
    """Clock readings, of 24 hours or with AM and PM."""

    expected = "a time like 10:59:08"
    twelve_hours = False

    def plain_shape(self) -> str:
        return _PLAIN_CLOCK

    def _parts(self) -> tuple[str, list[str]]:
        return _CLOCK, _CLOCK_PARTS

    def _part(self, name: str) -> str:
        return f"{self.text}_parts['{name}']"

    def _number(self, name: str) -> str:
        return f"try_cast({self._part(name)} as integer)"

    def steps(self) -> list[str]:
        pattern, names = self._parts()
        parts = f"regexp_extract({self.text}, {literal(f'^{pattern}$')}, {names})"
        return [*super().steps(), f"{parts} as {self.text}_parts"]

    def spelling(self) -> list[str]:
        return [f"case when {self._part('half')} <> '' then '12' when {self._part('hour')} <> '' then '24' else '' end"]

    def _tally(self, place: int) -> Counter[str]:
        tally: Counter[str] = Counter()
        for label, count in sorted(self.seen.items()):
            tally[label[place]] += count
        return tally

    def settle(self, settings: Settings, elsewhere: set[str]) -> None:
        clocks = self._tally(0)
        self.twelve_hours = clocks["12"] > 0 and clocks["12"] >= clocks["24"]
        if clocks["12"]:
            self.notes.append("AM and PM")

    def _clock(self) -> str:
        hour, half = self._number("hour"), f"upper({self._part('half')})"
        # Among times with AM and PM, 10:59 could be either.
        bare = f"{hour} < 24" + (f" and {hour} not between 1 and 12" if self.twelve_hours else "")
        hours = (
            f"case when {half} = '' then case when {bare} then {hour} end "
            f"when {hour} between 1 and 12 then {hour} % 12 + case when {half} = 'P' then 12 else 0 end end"
        )
        seconds = f"lpad({self._part('second')}, 2, '0') || '.' || rpad({self._part('fraction')}, 6, '0')"
        return f"try_cast(({hours}) || ':' || {self._part('minute')} || ':' || {seconds} as time)"

    def value(self) -> str:
        return self._clock()

    def hint(self, value: str) -> str | None:
        if self.twelve_hours and re.fullmatch(r".*:[0-9]{2}", value):
            return "The column's other times have AM or PM."
        return next((hint for pattern, hint in _HINTS.items() if re.fullmatch(pattern, value)), None)


class Dates(Times):
    """Dates, with or without a time. The spelling of most values is the column's; the others are bad values."""

    def __init__(self, column: Column, cells: Cells, alias: str) -> None:
        super().__init__(column, cells, alias)
        self.form = "y-"  # Whether the year is first (y) or last (d), and the character between the parts.
        self.order: str | None = None

    def plain_shape(self) -> str:
        return _PLAIN_DATE + ("(?: 00:00:00)?" if self.type == "DATE" else f"(?: {_PLAIN_CLOCK})?")

    def _parts(self) -> tuple[str, list[str]]:
        return rf"{_DATE}(?:(?:T|,?\pZ+){_CLOCK})?", ["a", "ab", "b", "bc", "c", *_CLOCK_PARTS]

    def steps(self) -> list[str]:
        a, c, between = self._part("a"), self._part("c"), self._part("ab")
        first, second = self._number("a"), self._number("b")
        form = (
            f"case when {between} <> {self._part('bc')} then null "
            f"when strlen({a}) = 4 and strlen({c}) <= 2 then 'y' || {between} "
            f"when strlen({c}) = 4 and strlen({a}) <= 2 then 'd' || {between} end"
        )
        order = (
            f"case when least({first}, {second}) not between 1 and 12 or greatest({first}, {second}) > 31 then '' "
            f"when {first} > 12 then 'dmy' when {second} > 12 then 'mdy' "
            f"when {first} <> {second} then 'open' else '' end"
        )
        return [*super().steps(), f"{form} as {self.text}_form, {order} as {self.text}_order"]

    def spelling(self) -> list[str]:
        return [*super().spelling(), f"{self.text}_form", f"{self.text}_order"]

    def _usual_form(self) -> str:
        forms = self._tally(1)
        return max(sorted(forms, key=lambda form: form != "y-"), key=forms.__getitem__, default="y-")

    def _orders(self) -> Counter[str]:
        usual = self._usual_form()
        orders: Counter[str] = Counter()
        for (_, form, order), count in self.seen.items():
            if form == usual and form[0] == "d":
                orders[order] += count
        return orders

    def evidence(self) -> set[str]:
        return set(self._orders()) & set(_ORDERS)

    def settle(self, settings: Settings, elsewhere: set[str]) -> None:
        super().settle(settings, elsewhere)
        self.form, orders = self._usual_form(), self._orders()
        proven = self.evidence() or elsewhere
        if self.form[0] == "d":
            self.order = settings.date_order or (min(proven) if len(proven) == 1 else None)
        if self.order:
            self.notes.append(f"dates {_ORDERS[self.order]}" + (" (as set)" if settings.date_order else ""))
        elif self.form in ("y/", "y."):
            self.notes.append(f"dates year first with {self.form[1]}")
        elif len(self.evidence()) > 1:
            usual, rare = sorted(_ORDERS, key=orders.__getitem__, reverse=True)
            self.order = usual
            self.doubt = self._doubt(
                rare,
                f"can only be {_ORDERS[rare]}, while {orders[usual]:,} can only be {_ORDERS[usual]}",
                "Write all dates one way, best as 2018-02-18. A spreadsheet may have swapped others that look right.",
            )
        elif orders["open"]:
            self.doubt = self._doubt(
                "open",
                "could be day first or month first, and no value in the file settles the order",
                "Say which with --date-order dmy (day first) or --date-order mdy (the dbt var date_order).",
            )
        self.expected = self._describe(settings)

    def _doubt(self, order: str, problem: str, advice: str) -> Doubt:
        return Doubt(f"{self.text}_form = '{self.form}' and {self.text}_order = '{order}'", problem, advice)

    def _arranged(self, year: str, month: str, day: str) -> tuple[str, str, str]:
        if self.form[0] == "y":
            return year, month, day
        return (month, day, year) if self.order == "mdy" else (day, month, year)

    def _describe(self, settings: Settings) -> str:
        example = self.form[1].join(self._arranged("2018", "12", "31"))
        text = f"a date like {example}" if self.type == "DATE" else f"a date and time like {example} 23:59:00"
        return text + (f" (the date order is set to {self.order})" if self.order and settings.date_order else "")

    def value(self) -> str:
        part = dict(zip(self._arranged("year", "month", "day"), "abc", strict=True))
        iso = " || '-' || ".join(self._part(part[name]) for name in ("year", "month", "day"))
        day = (
            f"case when {self.text}_form = '{self.form}' and {self._number(part['year'])} > 0 "
            f"and not prefix({self._part(part['year'])}, '00') then try_cast({iso} as date) end"
        )
        clock = f"case when {self._part('hour')} = '' then time '00:00' else {self._clock()} end"
        return f"case when {clock} = time '00:00' then {day} end" if self.type == "DATE" else f"({day}) + ({clock})"

    def hint(self, value: str) -> str | None:
        if hint := super().hint(value):
            return hint
        parts = re.match(_DATE, value)
        if parts and ("y" if len(parts[1]) == 4 else "d") + parts[2] != self.form:
            return "All dates in a column must be written the same way."
        return None
