"""Kills, Ctrl-C, a full disk and a held file: `published` stays whole, and the next build needs no clean-up."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

from bateia.core.errors import BateiaError
from bateia.engines import locks
from crash_kit import (
    COPYING,
    SWITCHING,
    build_and_die,
    build_on_a_full_disk,
    make_project,
    marks,
    release_count,
    statuses,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It needs process groups and file size limits.")


@pytest.fixture(scope="module")
def tiny(new_shop):
    shop = new_shop()
    make_project(shop)
    shop.env |= {"MARK": "old", "BATEIA_KEEP_RELEASES": "1", "BATEIA_LOCK_WAIT": "0.3"}
    shop.json("build")
    return shop


def test_no_death_tears_a_release_and_the_next_build_carries_on(tiny):
    live, runs = marks(tiny), len(statuses(tiny))
    assert build_and_die(tiny, "dbt", "a", SWITCHING, "uncommitted").returncode == -signal.SIGKILL
    assert marks(tiny) == live
    stopped = build_and_die(tiny, "bateia", "b", COPYING, "after", by="SIGINT")
    assert (stopped.returncode, stopped.stderr.count("\n"), marks(tiny)) == (130, 1, live), stopped.stderr
    assert build_and_die(tiny, "dbt", "c", SWITCHING, "after").returncode == -signal.SIGKILL
    assert marks(tiny) == ["c"]
    full = build_on_a_full_disk(tiny, "bateia", "d", room=1_000_000)
    assert (full.returncode, "Traceback" in full.stderr, marks(tiny)) == (2, False, ["c"]), full.stderr

    tiny.json("build", MARK="e")
    assert (marks(tiny), release_count(tiny)) == (["e"], 1)
    *early, on_full_disk, last = statuses(tiny)[runs:]
    assert (early, last) == (["interrupted", "interrupted", "published"], "published")
    assert on_full_disk in ("interrupted", "error")


def test_a_failure_while_publishing_is_recorded_as_an_error(tiny):
    tiny.write("alter view published.two rename to aside; create table published.two as from published.aside")
    live = marks(tiny)
    try:
        run = tiny.json("build", code=2, MARK="f")
        assert (run["status"], "two" in run["error"], marks(tiny)) == ("error", True, live)
    finally:
        tiny.write("drop table published.two; alter view published.aside rename to two")


def test_a_held_file_costs_a_wait_and_one_line(tiny):
    before = statuses(tiny)
    with duckdb.connect(tiny.warehouse):
        for command in ("build", "runs"):
            done = tiny.bateia(command)
            assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
            assert "is in use by" in done.stderr
    assert statuses(tiny) == before


def test_two_plain_builds_at_once_take_turns(shop):
    make_project(shop, "bateia.plugin")

    def build(mark):
        return shop.dbt("build", "--target-path", mark, MARK=mark, BATEIA_LOCK_WAIT="300")

    with ThreadPoolExecutor() as pool:
        assert [done.returncode for done in pool.map(build, "ab")] == [0, 0]
    assert (statuses(shop), len(marks(shop))) == (["published", "published"], 1)


def test_the_wait_ends_when_the_file_is_free(tmp_path, monkeypatch):
    path = tmp_path / "held.duckdb"
    hold = "import duckdb, sys; con = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", hold, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        monkeypatch.setenv("BATEIA_LOCK_WAIT", "0")
        with pytest.raises(BateiaError, match=f"process {holder.pid}"):
            locks.when_free(path, lambda: duckdb.connect(path))
        monkeypatch.setenv("BATEIA_LOCK_WAIT", "300")
        monkeypatch.setattr("time.sleep", lambda _: holder.communicate(b"\n"))
        locks.when_free(path, lambda: duckdb.connect(path)).close()
