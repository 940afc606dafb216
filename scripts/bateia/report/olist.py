"""The report's business section, for a release that holds the Olist marts."""

from dataclasses import dataclass
from decimal import Decimal

from duckdb import DuckDBPyConnection

from bateia.report.releases import Release

CURRENCY = "R$"
_LEADERS = 8
_MARTS = {
    "orders_fact": "order_status purchase_year purchase_month items delivered_on_time",
    "seller_monthly": "seller_id seller_state orders gmv",
    "category_monthly": "category purchase_year purchase_month orders gmv",
}


@dataclass(frozen=True)
class Month:
    """`month` is like 2018-03."""

    month: str
    gmv: Decimal
    orders: int
    delivered: int
    on_time: int


@dataclass(frozen=True)
class Leader:
    name: str
    state: str | None
    orders: int
    gmv: Decimal


@dataclass(frozen=True)
class Business:
    release: Release
    months: list[Month]
    sellers: list[Leader]
    categories: list[Leader]


def read_business(con: DuckDBPyConnection, release: Release | None) -> Business | None:
    if not release or not all(release.has(*mart) for mart in _MARTS.items()):
        return None
    months = con.execute(
        f"""with sales as (
            select purchase_year, purchase_month, sum(gmv) as gmv from {release.table("category_monthly")} group by all
        )
        select printf('%d-%02d', purchase_year, purchase_month) as month, coalesce(any_value(gmv), 0),
            count(*) filter (items > 0), count(delivered_on_time), count(*) filter (delivered_on_time)
        from {release.table("orders_fact")} left join sales using (purchase_year, purchase_month)
        where order_status not in ('canceled', 'unavailable')
        group by purchase_year, purchase_month order by month"""
    ).fetchall()

    def leaders(table: str, name: str, state: str) -> list[Leader]:
        query = f"""select {name}, {state}, sum(orders), sum(gmv) as total from {release.table(table)}
            group by 1 order by total desc, 1 limit {_LEADERS}"""
        return [Leader(*row) for row in con.execute(query).fetchall()]

    return Business(
        release,
        [Month(*row) for row in months],
        sellers=leaders("seller_monthly", "seller_id", "max(seller_state)"),
        categories=leaders("category_monthly", "category", "null"),
    )
