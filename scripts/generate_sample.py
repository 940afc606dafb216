"""Write made-up data as Olist's nine CSV files. The defaults write the sample in seeds/.

    python scripts/generate_sample.py DIR --orders 100000 --seed 7

The same arguments give the same bytes. Rows are streamed, so memory does not grow with the orders.
"""

import argparse
import csv
import hashlib
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
Row = Sequence[object]

FILES = {
    "olist_orders_dataset": "order_id customer_id order_status order_purchase_timestamp order_approved_at"
    " order_delivered_carrier_date order_delivered_customer_date order_estimated_delivery_date",
    "olist_customers_dataset": "customer_id customer_unique_id customer_zip_code_prefix customer_city customer_state",
    "olist_order_items_dataset": "order_id order_item_id product_id seller_id shipping_limit_date price freight_value",
    "olist_order_payments_dataset": "order_id payment_sequential payment_type payment_installments payment_value",
    "olist_order_reviews_dataset": "review_id order_id review_score review_comment_title review_comment_message"
    " review_creation_date review_answer_timestamp",
    "olist_products_dataset": "product_id product_category_name product_name_lenght product_description_lenght"
    " product_photos_qty product_weight_g product_length_cm product_height_cm product_width_cm",
    "olist_sellers_dataset": "seller_id seller_zip_code_prefix seller_city seller_state",
    "olist_geolocation_dataset": "geolocation_zip_code_prefix geolocation_lat geolocation_lng geolocation_city"
    " geolocation_state",
    "product_category_name_translation": "product_category_name product_category_name_english",
}
FILE_WITH_BOM = "product_category_name_translation"

TRANSLATIONS = {
    "bicicletas": "bicycles",
    "cafe_e_cha": "coffee_and_tea",
    "ceramica": "pottery",
    "jardinagem": "gardening",
    "luminarias": "lamps",
    "redes_de_dormir": "hammocks",
}
UNTRANSLATED = "jogos_de_tabuleiro"
# The first zip prefix of each region, with its city, state, latitude and longitude.
REGIONS = (
    (1000, "são paulo", "SP", -23.55, -46.63),
    (20000, "rio de janeiro", "RJ", -22.91, -43.20),
    (30000, "belo horizonte", "MG", -19.92, -43.94),
    (40000, "salvador", "BA", -12.97, -38.48),
    (50000, "recife", "PE", -8.05, -34.92),
    (80000, "curitiba", "PR", -25.43, -49.27),
)
ZIPS_PER_REGION = 9000
ZIP_WITHOUT_POINT = "69999"
MONTHS = (1, 2, 3, 4, 5, 6, 3, 3)
PAYMENT_TYPES = ("credit_card",) * 7 + ("boleto", "boleto", "debit_card")
SCORES = (1, 2, 3, 4, 4, 5, 5, 5, 5, 5)
COMMENTS = ("", "", "", "Chegou inteiro e bem embalado", "A cor é outra, mas serviu", "Compraria de novo")


@dataclass
class Item:
    """Products and sellers are numbered from 0. Money is in cents."""

    product: int
    seller: int
    price: int
    freight: int


@dataclass
class Order:
    """A payment is a type, instalments and cents. A review is a score and a comment."""

    purchased: datetime
    place: tuple[str, str, str]
    items: list[Item]
    payments: list[tuple[str, int, int]]
    reviews: list[tuple[int, str]]
    delivery_days: int | None
    status: str = "delivered"
    promised_days: int = 20


class Sample:
    """The tables beside the orders grow with them, in about the proportions of Olist's."""

    def __init__(self, orders: int, seed: int) -> None:
        self.seed = seed
        # Of Random's methods, only random() is promised to give the same numbers in every Python.
        self.random = random.Random(seed).random
        self.products = max(12, orders // 3)
        self.sellers = max(6, orders // 32)
        self.zips = min(max(12, orders // 5), ZIPS_PER_REGION * len(REGIONS))
        self.points = max(self.zips, orders * 10)

    def between(self, low: int, high: int) -> int:
        return low + int(self.random() * (high - low + 1))

    def pick(self, choices: Sequence[T]) -> T:
        return choices[int(self.random() * len(choices))]

    def id(self, kind: str, number: object) -> str:
        return hashlib.blake2b(f"{self.seed} {kind} {number}".encode(), digest_size=16).hexdigest()

    def order(self, number: int) -> Order:
        """An ordinary order: delivered on time, and paid in full."""
        month = MONTHS[number % len(MONTHS)]
        purchased = datetime(2018, month, 1) + timedelta(seconds=self.between(0, 28 * 86400 - 1))
        items = []
        for _ in range(self.pick((1,) * 9 + (2,))):
            product = self.between(0, self.products - 1)
            items.append(Item(product, product % self.sellers, self.between(4000, 24000), self.between(700, 3200)))
        kind = self.pick(PAYMENT_TYPES)
        payment = (kind, self.between(1, 6) if kind == "credit_card" else 1, sum(i.price + i.freight for i in items))
        review = (self.pick(SCORES), self.pick(COMMENTS))
        return Order(purchased, place(self.between(0, self.zips - 1)), items, [payment], [review], self.between(3, 18))

    def product_rows(self) -> Iterator[Row]:
        categories = list(TRANSLATIONS)
        for number in range(self.products):
            category = {0: UNTRANSLATED, 1: ""}.get(number, categories[number % len(categories)])
            sizes = ((20, 60), (80, 1500), (1, 5), (100, 9000), (16, 60), (2, 40), (11, 45))
            yield (self.id("product", number), category, *(self.between(*size) for size in sizes))

    def seller_rows(self) -> Iterator[Row]:
        return ((self.id("seller", number), *place(number % self.zips)) for number in range(self.sellers))

    def geolocation_rows(self) -> Iterator[Row]:
        """About a quarter of the points repeat the one before."""
        for number in range(self.zips):
            prefix, city, state = place(number)
            lat, lng = REGIONS[number % len(REGIONS)][3:]
            row: Row = ()
            for _ in range(self.points // self.zips):
                if not row or self.random() > 0.25:
                    row = (prefix, f"{lat + self.random() / 10:.10f}", f"{lng - self.random() / 10:.10f}", city, state)
                yield row
        prefix, city, state = place(0)
        yield (prefix, "41.1500000000", "-8.6100000000", city, state)  # Outside Brazil.


def place(number: int) -> tuple[str, str, str]:
    """The zip prefix, city and state of a numbered zip."""
    offset, region = divmod(number, len(REGIONS))
    first, city, state = REGIONS[region][:3]
    return f"{first + (310 + offset * 7) % ZIPS_PER_REGION:05}", city, state


def plant(number: int, order: Order) -> None:
    """Turn some of the first 60 orders into the cases that the project must handle.

    The rows to be set aside come late and are cheap, so that a sample of any size stays under the quarantine caps.
    """
    match number:
        case 0:
            order.purchased = datetime(2018, 2, 18, 10, 59, 8)
        case 2:  # Two sellers; an untranslated and an empty category.
            order.items = [Item(0, 0, 12990, 1510), Item(1, 1, 5450, 1050)]
            order.payments = [("credit_card", 2, 21000)]
        case 4:  # Instalment interest.
            order.items, order.payments = [Item(2, 2, 18000, 2000)], [("credit_card", 10, 21837)]
        case 6:  # Reviewed twice: the later score counts.
            order.reviews = [(2, "Veio sem o manual"), (4, "A loja mandou o manual depois")]
        case 8:
            order.reviews = [(3, 'A caixa dizia "frágil", e era.\nChegou com um canto amassado.')]
        case 10:  # Late.
            order.delivery_days = order.promised_days + 6
        case 11:  # On the promised day, which is on time.
            order.delivery_days = order.promised_days
        case 12:
            kind, instalments, cents = order.payments[0]
            order.payments = [("voucher", 1, 2000), (kind, instalments, cents - 2000)]
        case 13:
            order.place = (ZIP_WITHOUT_POINT, "rio branco", "AC")
        case 14 | 16 | 17 | 19:
            order.status = {14: "canceled", 16: "unavailable", 17: "shipped", 19: "processing"}[number]
            order.delivery_days, order.reviews = None, []
        case 22:  # Paid and canceled, with no items: an inner join loses it.
            order.status, order.delivery_days = "canceled", None
            order.items, order.payments, order.reviews = [], [("boleto", 1, 4590)], []
        case 30:  # Set aside: a free item.
            order.items = [Item(3, 3, 8900, 1400), Item(9, 3, 0, 750)]
            order.payments = [("credit_card", 1, 11050)]
        case 34:  # Set aside: an unknown payment type.
            order.items, order.payments = [Item(4, 4, 4990, 1240)], [("pix", 1, 6230)]
        case 37:  # Set aside: a score out of range.
            order.reviews = [(7, "")]
        case 39:  # Set aside: delivered before it was bought.
            order.items, order.payments = [Item(5, 5, 5990, 1180)], [("boleto", 1, 7170)]
            order.delivery_days = -3


def money(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02}"


def midnight(time: datetime, days: int) -> datetime:
    """The start of the day that many days after `time`."""
    return datetime(time.year, time.month, time.day) + timedelta(days)


def order_rows(sample: Sample, number: int) -> dict[str, list[Row]]:
    """One order's rows, by file."""
    order = sample.order(number)
    plant(number, order)
    order_id, customer_id, bought = sample.id("order", number), sample.id("customer", number), order.purchased
    person = number - 24 if number % 30 == 29 else number  # Some people buy twice.
    shipped = bought + timedelta(days=2) if order.status in ("shipped", "delivered") else None
    delivered = None if order.delivery_days is None else bought + timedelta(order.delivery_days)
    times = (bought, bought + timedelta(minutes=25), shipped, delivered, midnight(bought, order.promised_days))
    ship_by = bought + timedelta(days=5)
    reviews: list[Row] = []
    for n, (score, comment) in enumerate(order.reviews, 1):
        asked = midnight(max(bought, delivered or bought), n)
        answered = asked + timedelta(seconds=sample.between(3600, 200000))
        reviews.append((sample.id("review", (number, n)), order_id, score, "", comment, asked, answered))
    return {
        "olist_orders_dataset": [(order_id, customer_id, order.status, *times)],
        "olist_customers_dataset": [(customer_id, sample.id("person", person), *order.place)],
        "olist_order_items_dataset": [
            (
                order_id,
                n,
                sample.id("product", item.product),
                sample.id("seller", item.seller),
                ship_by,
                money(item.price),
                money(item.freight),
            )
            for n, item in enumerate(order.items, 1)
        ],
        "olist_order_payments_dataset": [
            (order_id, n, kind, instalments, money(cents))
            for n, (kind, instalments, cents) in enumerate(order.payments, 1)
        ],
        "olist_order_reviews_dataset": reviews,
    }


def generate(folder: Path, orders: int = 60, seed: int = 2018) -> None:
    """Write the nine files into `folder`, over any that are there."""
    sample = Sample(orders, seed)
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        write: dict[str, Callable[[Iterable[Row]], None]] = {}
        for name, header in FILES.items():
            encoding = "utf-8-sig" if name == FILE_WITH_BOM else "utf-8"
            file = stack.enter_context((folder / f"{name}.csv").open("w", encoding=encoding, newline=""))
            write[name] = csv.writer(file, lineterminator="\n").writerows
            write[name]([header.split()])
        for number in range(orders):
            for name, rows in order_rows(sample, number).items():
                write[name](rows)
        write["olist_products_dataset"](sample.product_rows())
        write["olist_sellers_dataset"](sample.seller_rows())
        write["olist_geolocation_dataset"](sample.geolocation_rows())
        write["product_category_name_translation"](TRANSLATIONS.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", metavar="DIR", type=Path, help="where to write the files")
    parser.add_argument("--orders", type=int, default=60, help="how many orders (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=2018, help="the random seed (default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.orders < 1:
        parser.error("--orders must be at least 1")
    try:
        generate(arguments.folder, arguments.orders, arguments.seed)
    except OSError as error:
        parser.error(f"cannot write to {arguments.folder}: {error.strerror}")


if __name__ == "__main__":
    main()
