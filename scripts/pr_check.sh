#!/usr/bin/env bash
# Usage: pr_check.sh BASE [options of bateia gate]
# Publishes the sample as BASE builds it, builds and tests this working tree as a trial beside it, and prints what moved.
set -uo pipefail

base=$1
shift
if ! commit=$(git merge-base --end-of-options "$base" HEAD); then
    echo "Error: this branch shares no commit with '$base'. Fetch the base branch, and give its name as BASE." >&2
    exit 2
fi

scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT
unset BATEIA_DATA_DIR BATEIA_EXPORT_DIR BATEIA_NO_PUBLISH DBT_PROJECT_DIR DBT_PROFILES_DIR DBT_TARGET_PATH
export BATEIA_WAREHOUSE="$scratch/bateia.duckdb" BATEIA_LOOKUPS_DIR="${BATEIA_LOOKUPS_DIR:-$PWD/lookups}"
summary="$scratch/summary.md"
status=0

note() { printf '> %s\n\n' "$1" >> "$summary"; }
count_runs() { bateia query 'select count(*) from quality.runs' --csv 2> /dev/null; }

# The base runs with its own Python, so that a change to the file intake shows in the numbers too.
build_base() {
    mkdir "$scratch/base" && git archive "$commit" | tar -x -C "$scratch/base" &&
        (cd "$scratch/base" && test -f dbt_project.yml && PYTHONPATH="$PWD/scripts" dbt build --quiet)
}

echo "Building the base, ${commit:0:8}" >&2
if ! build_base >&2; then
    note "The base, ${commit:0:8}, does not build. This change is judged by its own checks, with no limits."
    rm -f "$BATEIA_WAREHOUSE" "$BATEIA_WAREHOUSE.wal"
    set --
fi

echo "Building and testing this change" >&2
export BATEIA_NO_PUBLISH=true DBT_TARGET_PATH="$scratch/target"
runs_before=$(count_runs)
dbt build --quiet >&2
built=$?
# With no record of its own, the gate would judge the base's.
if [ "$(count_runs)" = "$runs_before" ]; then
    printf '## bateia gate: failed\n\ndbt could not build this change. Its error is in the log.\n' >> "$summary"
    status=1
else
    if [ "$built" -ne 0 ]; then
        status=1
    elif ! dbt test --quiet >&2; then
        note "dbt test failed after the build. Its output is in the log."
        status=1
    fi
    bateia gate "$@" >> "$summary" || status=$?
fi

cat "$summary"
if [ -n "${GITHUB_STEP_SUMMARY:-}" ]; then cat "$summary" >> "$GITHUB_STEP_SUMMARY"; fi
exit "$status"
