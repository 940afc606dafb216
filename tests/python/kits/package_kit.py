"""A lending library's dbt project, which has nothing to do with Olist and installs the package from git."""

import shutil
import subprocess

from harness import ROOT

LOANS = [(1, 1, 7, 0.5), (2, 2, 14, 1.5), (3, 1, -2, 4), (4, 9, 21, 2), (5, 2, 90, 0)]
# Only dbt's own `accepted_values` objects to this one.
BAD_LOAN = (6, 1, 8, 0)

FILES = {
    "dbt_project.yml": """
name: library
profile: library
flags: {send_anonymous_usage_stats: false}
models:
  library:
    marts: {+schema: marts, +meta: {bateia_publish: true}}
""",
    "profiles.yml": """
library:
  target: dev
  outputs:
    dev: {type: duckdb, path: bateia.duckdb, threads: 2}
""",
    "seeds/members.csv": "member_id,name\n1,Ana\n2,Bia\n",
    "models/sources.yml": """
sources:
  - name: raw
    tables:
      - name: loans
        data_tests:
          - bateia.row_count: {arguments: {min: 1}}
        columns:
          - name: loan_id
            data_tests: [not_null, bateia.unique]
""",
    "models/loans_tagged.sql": """
{{ config(materialized='table', schema='work') }}
-- depends_on: {{ ref('members') }}
with loans as (select * from {{ source('raw', 'loans') }})
{{ bateia.tag('loans', rules_of='loans') }}
""",
    "models/marts/loans.sql": "{{ bateia.kept(ref('loans_tagged')) }}",
    "models/marts/loans_rejected.sql": "{{ bateia.rejected(ref('loans_tagged')) }}",
    "models/fees.sql": "{{ config(materialized='ephemeral') }} select member_id, fee from {{ ref('loans') }}",
    "models/marts/member_fees.sql": """
{{ config(alias='fees_by_member') }}
select member_id, sum(fee) as fee from {{ ref('fees') }} group by 1
""",
    "models/marts/marts.yml": """
models:
  - name: loans
    config:
      meta: {bateia_amount: fee}
    data_tests:
      - bateia.reconcile:
          arguments: {to: "source('raw', 'loans')", key: loan_id, sums: [fee]}
    columns:
      - name: loan_id
        data_tests: [bateia.unique]
      - name: member_id
        data_tests:
          - bateia.relationship:
              arguments: {to: ref('members'), action: quarantine}
      - name: days
        data_tests:
          - bateia.between:
              arguments: {min: 0, action: quarantine}
          - whole_weeks:
              arguments: {action: warn}
          - accepted_values:
              arguments: {values: [7, 14, 21, 90]}
  - name: member_fees
    columns:
      - name: member_id
        data_tests: [unique, not_null]
""",
    "macros/whole_weeks.sql": """
{% test whole_weeks(model, column_name) %}
    {{ bateia.row_rule('whole_weeks', column_name, column_name ~ ' % 7 = 0', kwargs) }}
{% endtest %}
""",
    "tests/no_refunds.sql": "select * from {{ ref('member_fees') }} where fee < 0",
}


def commit_checkout(folder, parts):
    """Make `folder` a git repository of these files and folders of the checkout, as they are now."""
    for part in parts:
        (folder / part).parent.mkdir(parents=True, exist_ok=True)
        if (ROOT / part).exists():
            (shutil.copytree if (ROOT / part).is_dir() else shutil.copy)(ROOT / part, folder / part)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "All"]):
        subprocess.run([*git, *arguments], cwd=folder, check=True, capture_output=True)
    return folder


def library(shop, repository):
    """Write the project into the shop, ready for `dbt deps`."""
    packages = f"packages:\n  - git: {repository.as_uri()}\n    subdirectory: macros\n    revision: main\n"
    shop.new_project(FILES | {"packages.yml": packages})
    shutil.rmtree(shop.folder / "dbt_packages")
    shop.write("create schema raw; create table raw.loans (loan_id int, member_id int, days int, fee decimal(9, 2))")
    load_loans(shop, *LOANS)


def load_loans(shop, *loans):
    shop.write(f"insert into raw.loans values {', '.join(map(str, loans))}")
