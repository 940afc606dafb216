"""Compiled macros are kept between runs, and never stand in for a macro that has changed."""

from types import SimpleNamespace

import pytest
from dbt_common.clients.jinja import MacroFuzzEnvironment
from dbt_common.exceptions import CompilationError

from bateia.dbt.compat import SavedTemplates


def call(folder, body):
    """What a macro returns in a new process."""
    macro = SimpleNamespace(name="m", unique_id="macro.p.m", macro_sql="{% macro m() %}" + body + "{% endmacro %}")
    return SavedTemplates(str(folder)).get_node_template(macro).make_module({"given": 3}).dbt_macro__m()


def test_a_saved_macro_is_not_compiled_again(tmp_path, monkeypatch):
    body = "{{ range(given) | sum }}"
    assert call(tmp_path, body) == "3"
    monkeypatch.setattr(MacroFuzzEnvironment, "_parse", None)
    assert call(tmp_path, body) == "3"


def test_a_changed_macro_is(tmp_path):
    assert [call(tmp_path, body) for body in ("old", "new", "old")] == ["old", "new", "old"]
    assert len(list(tmp_path.iterdir())) == 1


def test_a_damaged_file_or_a_missing_folder_costs_only_time(tmp_path):
    call(tmp_path, "text")
    [saved] = tmp_path.iterdir()
    whole = saved.read_bytes()
    for length in range(0, len(whole), 17):
        saved.write_bytes(whole[:length])
        assert call(tmp_path, "text") == "text"
    assert call(tmp_path / "missing", "text") == "text"


def test_a_syntax_error_is_still_dbts(tmp_path):
    with pytest.raises(CompilationError, match="unexpected"):
        call(tmp_path, "{{ ) }}")
