"""Makes the frozen files beside this one, with the released bateia: `python make.py CHECKOUT_OF_a5f1ad5`.

They stand for what users have stored, so they are never made again by a later bateia. All the data is made up.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

HERE = Path(__file__).resolve().parent
CUSTOMERS = "customer_id,name,country\n" + "".join(f"c{n},Name {n},{'BR' if n % 3 else 'PT'}\n" for n in range(1, 13))
ORDERS = "order_id,customer_id,sold_on,currency,amount\n" + "".join(
    f"o{n},c{n % 12 + 1},2024-0{n % 3 + 1}-{n % 27 + 1:02},{'BRL' if n % 4 else 'EUR'},{n * 7 % 90 + 10}.{n:02}\n"
    for n in range(1, 41)
)
COMMENTS = "select schema_name, table_name, comment from duckdb_tables() where comment is not null"
MODELS = {
    "rates.sql": "select * from {{ bateia.lookup_table('rates') }}\n",
    "sales.sql": """\
{{ config(meta={'bateia_publish': true, 'bateia_key': ['sold_on', 'currency'], 'bateia_amount': 'amount',
    'bateia_month': 'sold_on'}) }}
select
    orders.sold_on, orders.currency, sum(orders.amount * rates.rate)::decimal(18, 2) as amount,
    list(order_id order by order_id) as orders, count(*) / 3 as thirds, max(orders.sold_on)::timestamp as _seen_at
from {{ ref('stg_orders') }} as orders
{{ bateia.lookup('rates', key='currency', on='orders.currency', fields=['rate']) }}
group by all
""",
    "staging/stg_orders.yml": """\
models:
  - name: stg_orders
    config:
      materialized: view
      meta: {bateia_publish: true, bateia_amount: amount, bateia_month: sold_on}
    data_tests:
      - bateia.reconcile: {arguments: {to: "ref('orders')", key: order_id, sums: [amount]}}
      - bateia.max_quarantine_rate: {arguments: {fail_above: 10%}}
    columns:
      - name: order_id
        data_tests: [bateia.unique, not_null]
      - name: customer_id
        data_tests: [{bateia.relationship: {arguments: {to: "ref('stg_customers')", action: warn}}}]
      - name: amount
        data_tests: [{bateia.between: {arguments: {min: 0, action: quarantine}}}]
""",
}


class Maker:
    def __init__(self, checkout, project):
        self.project, self.answers = project, {}
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("BATEIA_", "DBT_"))}
        self.env |= {"PYTHONPATH": str(checkout / "scripts")}

    def run(self, command, name=None):
        """Keeps the exit code and the JSON under the command's words, or under `name`."""
        words = [sys.executable, "-m", "bateia", *shlex.split(command), "--json"]
        done = subprocess.run(words, cwd=self.project, env=self.env, capture_output=True, text=True, check=False)
        assert done.returncode < 2, done.stdout + done.stderr
        answer = json.loads(done.stdout.replace(str(self.project), "PROJECT"))
        self.answers[name or command] = {"code": done.returncode, "json": answer}
        return answer

    def write(self, path, text):
        (self.project / path).parent.mkdir(parents=True, exist_ok=True)
        (self.project / path).write_text(text)


def build_history(shop):
    """Two releases, a stopped run and a trial. Returns their ids."""
    shop.write("data/customers.csv", CUSTOMERS)
    shop.write("data/orders.csv", ORDERS)
    shop.run("init . --from data")
    for path, text in MODELS.items():
        shop.write(f"models/{path}", text)
    for rows in ("BRL,1.00\nEUR,5.25\nGBP,6.00\n", "BRL,1.00\nEUR,5.50\nUSD,4.90\n"):
        shop.write("rates.csv", f"currency,rate\n{rows}")
        shop.run("table upload rates rates.csv --key currency")
    shop.run("deps update")
    good = ORDERS + "o41,c99,2024-03-05,BRL,20.00\no42,c1,2024-03-06,BRL,-5.00\n"
    second = good.replace("17.01", "117.01") + "o43,c2,2024-03-07,EUR,-8.10\n"
    days = {"first": good, "second": second, "stopped": second + "o1,c1,2024-03-08,BRL,1.00\n"}
    days["trial"] = second.replace("-5.00", "5.00")
    ids = {}
    for name, orders in days.items():
        shop.write("data/orders.csv", orders)
        ids[name] = shop.run("build --no-publish" if name == "trial" else "build", f"build {name}")["run_id"]
    shop.write("data/orders.csv", second)
    return ids


def forget_folder(shop):
    """The one edit: the warehouse names its inputs by the temporary folder. A fresh file keeps no bytes of that."""
    file, fresh = shop.project / "bateia.duckdb", shop.project / "fresh.duckdb"
    with duckdb.connect(file) as con:
        for column in ("path", "form"):
            con.execute(f"update quality.datasets set {column} = replace({column}, ?, 'PROJECT')", [str(shop.project)])
        for schema, table, comment in con.execute(COMMENTS).fetchall():
            comment = comment.replace(str(shop.project), "PROJECT").replace("'", "''")
            con.execute(f"comment on table {schema}.{table} is '{comment}'")
        con.execute(f"attach '{fresh}' as fresh; copy from database bateia to fresh")
    fresh.replace(file)


def ask(shop, ids):
    """What each command answers. Those that change the project work on a copy of it."""
    first, second, stopped, _ = ids.values()
    for command in [
        *("runs", "trace", "trace live", f"trace {stopped}", "diff", f"diff {first} {second}", f"diff {stopped}"),
        *("gate", "gate --max-money-moved 0 --max-changed-rows 1%", f"gate {stopped}"),
        *(f"gate {second} --max-new-rejects 0", "explain o41", "explain o43 --run live", "explain c3"),
        *(
            "show sales",
            f"show stg_orders --run {first}",
            "show published.orders_rejected",
            "query 'from sales order by all'",
        ),
        *("table list", "table history rates", "table schema rates", "table diff rates", "deps list"),
        "export export",
    ]:
        shop.run(command)
    original = shop.project
    shop.project = shutil.copytree(original, original.with_name("copy"), symlinks=True)
    for name in ("second", "trial"):
        shop.write(f"{name}.json", json.dumps(shop.answers[f"build {name}"]["json"]))
    shop.write("rules.yml", "columns: [{name: amount, data_tests: [{bateia.between: {arguments: {min: 0}}}]}]\n")
    shop.run("table upload spare rates.csv --key currency")
    for command in [
        *("prove second.json trial.json", "report", "rollback", "profile data/orders.csv", "table delete spare"),
        "validate data/orders.csv --rules rules.yml",
    ]:
        shop.run(command)
    shop.project = original


def anonymous(entry):
    if entry.name.removeprefix("./") in ("target", "logs", ".user.yml"):
        return None
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    with TemporaryDirectory() as scratch:
        shop = Maker(Path(sys.argv[1]).resolve(), Path(scratch, "shop").resolve())
        ids = build_history(shop)
        forget_folder(shop)
        ask(shop, ids)
        with tarfile.open(HERE / "shop.tar.xz", "w:xz") as archive:
            archive.add(shop.project, ".", filter=anonymous)
    (HERE / "answers.json").write_text(json.dumps({"runs": ids, "commands": shop.answers}) + "\n")


if __name__ == "__main__":
    main()
