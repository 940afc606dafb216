"""A Great Expectations `row_condition` as SQL. What is not understood is refused, never passed on."""

import ast
import math
import re
from typing import Any

from bateia.authoring.validation.rules import Rules, mapping, sequence, text
from bateia.core import sql
from bateia.core.errors import BateiaError

_OPERATORS = {"==": "=", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">=", "IN": "in", "NOT_IN": "not in"}
_NODES = dict(zip((ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn), _OPERATORS, strict=True))
_TOKEN = re.compile(
    r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')+|`[^`]+`|(?i:is\s+(?:not\s+)?null\b)|\w+|[<>=!]+|[&|]"""
)
_AS_PYTHON = {"=": "==", "<>": "!=", "&": " and ", "|": " or ", "is null": ".isnull()", "is not null": ".notnull()"}
_AS_PYTHON |= {word: word for word in ("and", "or", "not", "in")} | {"true": "True", "false": "False"}
_NULL_TESTS = {"isnull": "is null", "isna": "is null", "notnull": "is not null", "notna": "is not null"}


def constant(value: Any) -> str:
    """A JSON value as an SQL literal."""
    if isinstance(value, str):
        return sql.literal(value)
    if isinstance(value, int | float) and math.isfinite(value):
        return str(value).lower()
    raise BateiaError(f"{value!r:.60} is not a plain text, number or boolean.")


def condition_sql(condition: Any, parser: Any, rules: Rules) -> str:
    """From the objects of 1.x, or from text for pandas, Spark or Great Expectations' own parser."""
    if isinstance(condition, dict):
        return _from_object(condition, parser, rules)
    try:
        source = _TOKEN.sub(lambda token: _as_python(token[0]), text(condition, "row_condition"))
        return _Reader(rules, parser == "pandas").condition(ast.parse(source.strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise BateiaError(
            f"the row_condition {condition!r} is not understood. It may compare columns with values or each other, "
            "test for null, and join these with and, or and not."
        ) from error


def _as_python(token: str) -> str:
    if token[0] == "`":
        return f"col({token[1:-1]!r})"
    if token[0] in "'\"" and token[0] * 2 in token[1:-1]:
        raise ValueError("engines read a doubled quote differently")
    return _AS_PYTHON.get(" ".join(token.lower().split()), token)


def _from_object(given: Any, parser: Any, rules: Rules) -> str:
    def column(key: str) -> str:
        name = text(mapping(condition.get(key), key).get("name"), f"the name of {key}")
        rules.need(name)
        return sql.name(name)

    condition = mapping(given, "row_condition")
    kind, operator = condition.get("type"), _OPERATORS.get(str(condition.get("operator")))
    if kind in ("and", "or") and (parts := sequence(condition.get("conditions"), "conditions")):
        return "(" + f" {kind} ".join(_from_object(part, parser, rules) for part in parts) + ")"
    if kind == "nullity":
        return f"{column('column')} is {'null' if condition.get('is_null') else 'not null'}"
    if kind == "comparison" and operator:
        return f"{column('column')} {operator} {_value(condition.get('parameter'))}"
    if kind == "column_comparison" and operator:
        return f"{column('column')} {operator} {column('other_column')}"
    if kind == "pass_through":
        return condition_sql(condition.get("pass_through_filter"), parser, rules)
    raise BateiaError(f"the row_condition {condition!r:.120} is not understood.")


def _value(value: Any) -> str:
    return f"({', '.join(map(constant, value))})" if isinstance(value, list | tuple) and value else constant(value)


class _Reader:
    """In pandas a comparison with null is false, not null, so its negation holds."""

    def __init__(self, rules: Rules, pandas: bool) -> None:
        self.rules, self.pandas = rules, pandas

    def condition(self, node: ast.expr) -> str:
        match node:
            case ast.BoolOp(op, parts):
                return "(" + (" and " if isinstance(op, ast.And) else " or ").join(map(self.condition, parts)) + ")"
            case ast.UnaryOp(ast.Not() | ast.Invert(), inner):
                return f"not ({self.condition(inner)})"
            case ast.Call(ast.Attribute(column, method), []) if method.lower() in _NULL_TESTS:
                return f"{self.operand(column)} {_NULL_TESTS[method.lower()]}"
            case ast.Compare(left, [op], [right]) if type(op) in _NODES:
                operator, other = _OPERATORS[_NODES[type(op)]], self.operand(right)
                if operator.endswith("in") and not other.startswith("("):
                    other = f"({other})"
                found = f"{self.operand(left)} {operator} {other}"
                return f"coalesce({found}, {constant(operator in ('!=', 'not in'))})" if self.pandas else found
        raise ValueError(node)

    def operand(self, node: ast.expr) -> str:
        match node:
            case ast.Name(name) | ast.Call(ast.Name("col"), [ast.Constant(str(name))]):
                self.rules.need(name)
                return sql.name(name)
            case ast.Call(ast.Name("date"), [ast.Constant(str(day))]):
                return constant(day)
        return _value(ast.literal_eval(node))
