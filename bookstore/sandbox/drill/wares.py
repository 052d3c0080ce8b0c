"""What the drilled shop sells, and the discount codes that it gives out."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from ordering.shop.money import to_decimal

PLENTY, SCARCE, UPCOMING = "PLENTY-", "SCARCE-", "UPCOMING-"
# The shares of buyers who want these. Each is about twice what there is to have.
WANT_A_SCARCE_BOOK, PREORDER, HAVE_A_CODE = 0.15, 0.08, 0.1
DISCOUNT = 50
# As many as fit on one page of the admin.
MOST_CODES = 100


@dataclass
class Wares:
    # By SKU, the copies that can be sold: an upcoming book's quota, and any other's stock.
    copies: dict[str, int]
    # How often each code may be used.
    codes: dict[str, int]

    def skus(self, kind: str) -> list[str]:
        return [sku for sku in self.copies if sku.startswith(kind)]

    def as_csv(self) -> str:
        release = datetime.now(UTC).date() + timedelta(days=30)
        rows = ["sku,title,price,stock,release date,preorder quota"]
        for sku, copies in self.copies.items():
            supply = f"0,{release},{copies}" if sku.startswith(UPCOMING) else f"{copies},,"
            rows.append(f"{sku},Book {sku},{to_decimal(price_of(sku))},{supply}")
        return "\n".join(rows)


def price_of(sku: str) -> int:
    return 550 + int(sku.rpartition("-")[2]) % 20 * 100


def plan_wares(orders: int) -> Wares:
    copies = {f"{PLENTY}{n}": 10 * orders + 1000 for n in range(20)}
    copies |= {f"{SCARCE}{n}": 1 + n % 5 for n in range(1 + orders // 40)}
    copies |= {f"{UPCOMING}{n}": 3 + n % 3 for n in range(1 + orders // 100)}
    codes = min(1 + orders // 100, MOST_CODES)
    uses = max(1, int(orders * HAVE_A_CODE / 2 / codes))
    return Wares(copies, {f"CODE-{n}": uses for n in range(codes)})
