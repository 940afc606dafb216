"""Great Expectations' expectations as rules of the catalogue, with the meaning that they have there."""

import math
import re
from collections.abc import Callable
from decimal import ROUND_DOWN, Decimal
from functools import partial
from typing import Any

from bateia.authoring.declaring import Rule
from bateia.authoring.validation.conditions import condition_sql, constant
from bateia.authoring.validation.rules import Rules, names, sequence, text, unknown
from bateia.core import sql
from bateia.core.errors import BateiaError

# Arguments that shape a report, not a verdict.
_PRESENTATION = ("result_format", "catch_exceptions", "include_config", "meta", "notes", "description", "batch_id")
_TYPE_NAMES = {
    "integer": r"u?(tiny|small|big|byte)?int(eger)?[0-9_]*|long|short|byte",
    "double": r"float[0-9_]*|double(_precision)?|real",
    "text": r"str(ing)?_?|object|unicode_?|text|n?(var)?char",
    "boolean": r"bool(ean)?_?",
    "date": r"date",
    "timestamp": r"timestamp(_?ntz)?|datetime(64(\[.s\])?)?",
}


class _Arguments:
    """An expectation's arguments. Whatever is not taken is refused afterwards."""

    def __init__(self, given: dict[str, Any], rules: Rules) -> None:
        self.left = {key: value for key, value in given.items() if value is not None and key not in _PRESENTATION}
        self.rules, self.asked = rules, set[str]()
        parser, condition = self.take("condition_parser", ""), self.take("row_condition", "")
        self.scope = [condition_sql(condition, parser, rules)] if condition else []

    def take(self, key: str, default: Any = ...) -> Any:
        self.asked.add(key)
        if key not in self.left and default is ...:
            raise BateiaError(f"the argument {key} is missing.")
        value = self.left.pop(key, default)
        if isinstance(value, dict) and key != "row_condition":
            raise BateiaError(f"{key} is a parameter. Give its value.")
        return value

    def choice(self, key: str, *allowed: Any) -> Any:
        """One of `allowed`; by default the first."""
        if (value := self.take(key, allowed[0])) not in allowed:
            raise BateiaError(f"{key} must be {' or '.join(str(word).lower() for word in allowed)}, not {value!r}.")
        return value

    def column(self, key: str = "column") -> str:
        column = text(self.take(key), key)
        self.rules.need(column)
        return column

    def bounds(self, *, whole: bool = False) -> tuple[dict[str, Any], list[str]]:
        """The bounds, and which of them are strict. For whole numbers, none is."""
        bounds = {end: value for end in ("min", "max") if (value := self.take(f"{end}_value", None)) is not None}
        for end, value in list(bounds.items()):
            if value == (-math.inf if end == "min" else math.inf):
                del bounds[end]
            else:
                constant(value)
        strict = [end for end in ("min", "max") if self.choice(f"strict_{end}", False, True) and end in bounds]
        if not bounds:
            raise BateiaError("give min_value, max_value or both.")
        for end, value in bounds.items() if whole else ():
            if not isinstance(value, int | float) or value % 1:
                raise BateiaError(f"{end}_value must be a whole number, not {value!r}.")
            bounds[end] = int(value) + (end in strict) * (1 if end == "min" else -1)
        return bounds, [] if whole else strict

    def by_row(self, rule: Rule, *, of_all_rows: bool = False) -> Rule:
        """Apply `mostly`, which is a share of the rows that have a value."""
        mostly = self.take("mostly", 1)
        if type(mostly) not in (int, float) or not 0 <= mostly <= 1:
            raise BateiaError(f"mostly must be a number from 0 to 1, not {mostly!r}.")
        if mostly < 1:
            share = ((1 - Decimal(str(round(mostly, 12)))) * 100).quantize(Decimal("0.000001"), ROUND_DOWN)
            rule.arguments["fail_above"] = f"{share.normalize():f}%"
            if rule.column and not of_all_rows:
                self.scope.append(f"{sql.name(rule.column)} is not null")
        return rule


def translate(expectation: str, arguments: dict[str, Any], rules: Rules) -> Rule:
    """The rule that means the same, with plain text in it. The columns that it reads are noted in `rules`."""
    if expectation.lower() not in EXPECTATIONS:
        raise BateiaError("the catalogue has no such rule. Remove it, or write it in YAML as an expression.")
    given = _Arguments(arguments, rules)
    rule = EXPECTATIONS[expectation.lower()](given)
    if left := [key for key, value in given.left.items() if value is not False]:
        raise BateiaError(unknown("or unsupported argument", left[0], given.asked))
    rule.where = " and ".join(given.scope) or None
    return rule


def _expression(column: str, name: str, condition: str, description: str) -> Rule:
    return Rule("expression", column, {"sql": condition}, f"{column}_{name}", f"{column} must {description}")


def _null(given: _Arguments) -> Rule:
    column = given.column()
    return given.by_row(_expression(column, "null", f"{sql.name(column)} is null", "be null"), of_all_rows=True)


def _between(given: _Arguments) -> Rule:
    column, (bounds, strict) = given.column(), given.bounds()
    if not strict:
        return given.by_row(Rule("between", column, bounds))
    tests = [
        f"{'>' if end == 'min' else '<'}{'' if end in strict else '='} {constant(bound)}"
        for end, bound in bounds.items()
    ]
    words = "be " + " and ".join(tests)
    numeric = not any(isinstance(bound, str) for bound in bounds.values())
    given.rules.need(column, "number" if numeric else "timestamp")
    if numeric:
        tests.append("!= 'nan'::double")
    condition = " and ".join(f"{sql.name(column)} {test}" for test in tests)
    return given.by_row(_expression(column, "between", condition, words))


def _in_set(given: _Arguments, *, wanted: bool = True) -> Rule:
    column = given.column()
    values = [value for value in sequence(given.take("value_set"), "value_set") if value is not None]
    if any(isinstance(value, str) for value in values):
        values = [value if isinstance(value, str) else constant(value) for value in values]
    listed, name = ", ".join(map(constant, values)), sql.name(column)
    if not values:
        return given.by_row(_expression(column, "one_of", f"{name} is null" if wanted else "true", "be in the set"))
    if wanted:
        return given.by_row(Rule("one_of", column, {"values": values}))
    given.rules.need(column, {str: "text", bool: None}.get(type(values[0]), "number"))
    return given.by_row(_expression(column, "none_of", f"{name} not in ({listed})", f"not be {listed:.200}"))


def _regex(given: _Arguments, key: str, *, wanted: bool) -> Rule:
    """Great Expectations searches a value, where the catalogue's `matches` takes all of it."""
    column, patterns = given.column(), names(given.take(key), key)
    if not patterns:
        raise BateiaError(f"{key} is empty.")
    given.rules.need(column, "text")
    every = wanted and key == "regex_list" and given.choice("match_on", "any", "all") == "all"
    words = f"contain a match of {(' and ' if every else ' or ').join(patterns)}"
    if wanted and not every:
        pattern = f"(?s:.*)(?:{'|'.join(f'(?:{pattern})' for pattern in patterns)})(?s:.*)"
        return given.by_row(Rule("matches", column, {"pattern": pattern}, description=f"{column} must {words}"))
    searches = [f"regexp_matches({sql.name(column)}::varchar, {sql.literal(pattern)})" for pattern in patterns]
    if every:
        return given.by_row(_expression(column, "matches", " and ".join(searches), words))
    return given.by_row(_expression(column, "not_matches", f"not ({' or '.join(searches)})", f"not {words}"))


def _exactly(given: _Arguments) -> dict[str, Any]:
    return dict.fromkeys(("min", "max"), given.take("value"))


def _compound_unique(given: _Arguments) -> Rule:
    """A null is a value like any other in these keys, which it is not in the catalogue's `unique`."""
    columns = names(given.take("column_list"), "column_list")
    for column in columns:
        given.rules.need(column)
    ignored = given.choice("ignore_row_if", "all_values_are_missing", "any_value_is_missing", "never")
    if ignored != "never":
        joint = " or " if ignored == "all_values_are_missing" else " and "
        given.scope.append(f"({joint.join(f'{sql.name(column)} is not null' for column in columns)})")
    scope = " and ".join(given.scope) or "true"
    condition = f"count(case when {scope} then 1 end) over (partition by {', '.join(map(sql.name, columns))}) <= 1"
    name, description = "_".join([*columns, "unique"]), f"{' with '.join(columns)} must not repeat"
    return given.by_row(Rule("expression", None, {"sql": condition}, name, description))


def _pair(given: _Arguments, operator: str) -> Rule:
    first, second = given.column("column_A"), given.column("column_B")
    if operator == ">" and given.choice("or_equal", False, True):
        operator = ">="
    ignored = given.choice("ignore_row_if", "both_values_are_missing", "either_value_is_missing", "neither")
    if ignored != "neither":
        joint = "or" if ignored == "both_values_are_missing" else "and"
        given.scope.append(f"({sql.name(first)} is not null {joint} {sql.name(second)} is not null)")
    rule = Rule("compare", first, {"operator": operator, "other_column": second, "nulls": "fail"})
    return given.by_row(rule, of_all_rows=True)


def _aggregate(given: _Arguments, function: str) -> Rule:
    column, (bounds, strict) = given.column(), given.bounds(whole=function == "count_distinct")
    if strict:
        raise BateiaError(f"strict_{strict[0]} is not supported on an aggregate. Give a bound that is allowed itself.")
    return Rule("aggregate", column, {"function": function, "nulls": "fail"} | bounds, f"{column}_{function}_aggregate")


def _exists(given: _Arguments) -> Rule:
    column = text(given.take("column"), "column")
    return Rule("columns", None, {"types": {column: "any"}}, f"{column}_exists", f"The column {column} must exist")


def _column_set(given: _Arguments) -> Rule:
    types = dict.fromkeys(names(given.take("column_set"), "column_set"), "any")
    return Rule("columns", None, {"types": types, "exact": given.choice("exact_match", True, False)})


def _of_type(given: _Arguments, key: str) -> Rule:
    column, spelled = given.column(), names(given.take(key), key)
    bare = [name.lower().removesuffix("type") for name in spelled]
    types = [type_ for type_, pattern in _TYPE_NAMES.items() if any(re.fullmatch(pattern, name) for name in bare)]
    if len(types) != 1:
        raise BateiaError(f"{key} must name just one of {', '.join(_TYPE_NAMES)}, not {', '.join(spelled)}.")
    if types[0] in ("text", "double"):
        given.rules.need(column, types[0])
    return Rule("columns", None, {"types": {column: types[0]}}, f"{column}_type", f"{column} must be {types[0]}")


_AGGREGATES = {"mean": "avg", "stdev": "stddev", "unique_value_count": "count_distinct"}
_AGGREGATES |= {function: function for function in ("sum", "min", "max", "median")}
EXPECTATIONS: dict[str, Callable[[_Arguments], Rule]] = {
    "expect_column_values_to_not_be_null": lambda a: a.by_row(Rule("not_null", a.column()), of_all_rows=True),
    "expect_column_values_to_be_null": _null,
    "expect_column_values_to_be_unique": lambda a: a.by_row(Rule("unique", a.column())),
    "expect_compound_columns_to_be_unique": _compound_unique,
    "expect_column_values_to_be_between": _between,
    "expect_column_values_to_be_in_set": _in_set,
    "expect_column_distinct_values_to_be_in_set": _in_set,
    "expect_column_values_to_not_be_in_set": partial(_in_set, wanted=False),
    "expect_column_values_to_match_regex": partial(_regex, key="regex", wanted=True),
    "expect_column_values_to_not_match_regex": partial(_regex, key="regex", wanted=False),
    "expect_column_values_to_match_regex_list": partial(_regex, key="regex_list", wanted=True),
    "expect_column_values_to_not_match_regex_list": partial(_regex, key="regex_list", wanted=False),
    "expect_column_value_lengths_to_be_between": lambda a: a.by_row(
        Rule("length", a.column(), a.bounds(whole=True)[0])
    ),
    "expect_column_value_lengths_to_equal": lambda a: a.by_row(Rule("length", a.column(), _exactly(a))),
    "expect_column_pair_values_to_be_equal": partial(_pair, operator="="),
    "expect_column_pair_values_a_to_be_greater_than_b": partial(_pair, operator=">"),
    "expect_table_row_count_to_be_between": lambda a: Rule("row_count", None, a.bounds(whole=True)[0]),
    "expect_table_row_count_to_equal": lambda a: Rule("row_count", None, _exactly(a)),
    "expect_column_to_exist": _exists,
    "expect_table_columns_to_match_set": _column_set,
    "expect_column_values_to_be_of_type": partial(_of_type, key="type_"),
    "expect_column_values_to_be_in_type_list": partial(_of_type, key="type_list"),
    **{f"expect_column_{name}_to_be_between": partial(_aggregate, function=own) for name, own in _AGGREGATES.items()},
}
