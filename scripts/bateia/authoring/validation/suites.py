"""Rules from a Great Expectations suite, or from the `dq_specs` of a Lakehouse Engine ACON."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from bateia.authoring.declaring import Rule, escape, free_name, plain_name
from bateia.authoring.validation.dbt_yaml import note_columns
from bateia.authoring.validation.expectations import translate
from bateia.authoring.validation.rules import Rules, mapping, names, sequence, text, unknown
from bateia.core.errors import BateiaError

_SPEC_KEYS = [
    "spec_id",
    "input_id",
    "dq_type",
    "dq_functions",
    "critical_functions",
    "fail_on_error",
    "max_percentage_failure",
    "tag_source_data",
    "unexpected_rows_pk",
    "enable_row_condition",
]
# Where the engine keeps its results and how it runs, neither of which changes a verdict.
_IGNORED_KEYS = ("source", "bucket", "cache_df", "execution_point", "tbl_to_derive_pk", "gx_result_format")
_IGNORED_PARTS = ("result_sink", "store", "data_docs", "_location", "_dir", "_name", "bucket")
_ITEM_KEYS = [
    "type",
    "expectation_type",
    "kwargs",
    "severity",
    "meta",
    "id",
    "ge_cloud_id",
    "notes",
    "description",
    "rendered_content",
]


@dataclass
class _Expectation:
    type: str
    arguments: dict[str, Any]
    options: dict[str, Any] = field(default_factory=dict)


def from_suite(document: dict[str, Any]) -> Rules:
    """A suite as versions 0.x and 1.x save it."""
    expectations = []
    for given in sequence(document["expectations"], "expectations"):
        item = mapping(given, "an expectation", [*_ITEM_KEYS, "expectation_context", "success_on_last_run"])
        arguments = mapping(item.get("kwargs"), "kwargs")
        severity = item.get("severity") or arguments.pop("severity", "critical")
        if severity not in ("critical", "warning", "info"):
            raise BateiaError(unknown("severity", severity, ("critical", "warning", "info")))
        type_ = text(item.get("type") or item.get("expectation_type"), "an expectation's type")
        expectations.append(_Expectation(type_, arguments, {} if severity == "critical" else {"action": "warn"}))
    return _translated(expectations, Rules(settings={"fail_on_error": True, "max_failed_checks": None}))


def from_acon(document: dict[str, Any], data_name: str) -> Rules:
    specs = _specs(document, data_name)
    rules = Rules(ignored=[key for key in document if key not in ("dq_specs", "dq_spec")])
    # As in the engine, tagging the source turns fail_on_error off.
    stops = [_switch(spec, "fail_on_error", True) and not _switch(spec, "tag_source_data", False) for spec in specs]
    rules.settings = {"fail_on_error": all(stops), "max_failed_checks": _max_failed_checks(specs)}

    expectations = []
    for spec, stop in zip(specs, stops, strict=True):
        rules.ignored += _ignored_keys(spec)
        if key := names(spec.get("unexpected_rows_pk"), "unexpected_rows_pk"):
            rules.meta["bateia_key"] = escape(key)
            for column in key:
                rules.need(column)
        for group in ("critical_functions", "dq_functions"):
            for given in sequence(spec.get(group), group):
                item = mapping(given, f"an item of {group}", ("function", "args"))
                function, arguments = text(item.get("function"), "function"), mapping(item.get("args"), "args")
                if not _switch(spec, "enable_row_condition", False) and arguments.pop("row_condition", None):
                    rules.ignored.append(f"row_condition of {function} (enable_row_condition is not true)")
                arguments.setdefault("condition_parser", "spark")
                critical = group == "critical_functions" or (stop and not all(stops))
                expectations.append(_Expectation(function, arguments, {"critical": True} if critical else {}))
    rules.ignored = list(dict.fromkeys(rules.ignored))
    return _translated(expectations, rules)


def _specs(document: dict[str, Any], data_name: str) -> list[dict[str, Any]]:
    """The specs of one input. A spec that reads another's output checks the same rows."""
    given = sequence(document["dq_specs"], "dq_specs") if "dq_specs" in document else [document["dq_spec"]]
    inputs: dict[str, str] = {}
    by_input: dict[str, list[dict[str, Any]]] = {}
    for spec in (mapping(item, "a spec") for item in given):
        source = inputs.get(str(spec.get("input_id")), str(spec.get("input_id")))
        inputs[str(spec.get("spec_id"))] = source
        by_input.setdefault(source, []).append(spec)
    for source, specs in by_input.items():
        if len(by_input) == 1 or plain_name(source) == plain_name(data_name):
            return specs
    if by_input:
        raise BateiaError(f"it checks the inputs {', '.join(by_input)}, and none is {data_name}. Keep one's specs.")
    return []


def _ignored_keys(spec: dict[str, Any]) -> list[str]:
    if spec.get("dq_type", "validator") != "validator" or spec.get("dq_db_table"):
        raise BateiaError("only the dq_type validator is supported, with its functions in the file, not dq_db_table.")
    ignored = [key for key in spec if key not in _SPEC_KEYS]
    for key in ignored:
        if key not in _IGNORED_KEYS and not any(part in key for part in _IGNORED_PARTS):
            raise BateiaError(f"a spec has the {unknown('key', key, _SPEC_KEYS)}")
    return ignored


def _switch(spec: dict[str, Any], key: str, default: bool) -> bool:
    value = spec.get(key, default)
    if not isinstance(value, bool):
        raise BateiaError(f"{key} must be true or false, not {value!r}.")
    return value


def _max_failed_checks(specs: list[dict[str, Any]]) -> str | None:
    for spec in specs:
        if (share := spec.get("max_percentage_failure")) is None:
            continue
        if len(specs) > 1:
            raise BateiaError("max_percentage_failure counts the checks of one spec. Put that spec in its own file.")
        if type(share) not in (int, float) or not 0 <= share <= 1:
            raise BateiaError(f"max_percentage_failure is a fraction from 0 to 1 (0.2 for 20%), not {share!r}.")
        return f"{Decimal(str(share)) * 100:.6f}".rstrip("0").rstrip(".") + "%"
    return None


def _translated(expectations: list[_Expectation], rules: Rules) -> Rules:
    """Every expectation becomes a rule, or all that cannot are refused together."""
    refusals = []
    for expectation in expectations:
        try:
            rule = translate(expectation.type, expectation.arguments, rules)
        except BateiaError as error:
            refusals.append(f"  {expectation.type}: {error}")
            continue
        note_columns(rules, rule)
        rules.rules.append(_finished(rule, expectation.options, rules))
    if refusals:
        raise BateiaError("\n".join(["these expectations cannot be checked:", *dict.fromkeys(refusals)]))
    return rules


def _finished(rule: Rule, options: dict[str, Any], rules: Rules) -> Rule:
    """The rule with a name of its own, and with its text kept from Jinja."""
    name = free_name(plain_name(rule.name or f"{rule.column or ''}_{rule.kind}"), [r.name or "" for r in rules.rules])
    arguments = rule.arguments | options
    if options.get("action") == "warn" and "fail_above" in arguments:
        arguments["warn_above"] = arguments.pop("fail_above")
    # dbt pastes `where` into a Jinja string, and escapes only its quotes.
    where = rule.where and escape(rule.where.replace("\\", "\\\\"))
    return Rule(rule.kind, rule.column, escape(arguments), name, escape(rule.description), where)
