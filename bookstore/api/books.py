from datetime import date
from typing import Annotated, Any

from django.conf import settings
from django.http import HttpRequest
from ninja import Query, Router, Schema
from pydantic import Field

from bookstore.api.problems import documented
from ordering.catalog.browse import search
from ordering.catalog.models import Condition

router = Router(tags=["books"])


class BookAnswer(Schema):
    sku: str
    isbn: str
    title: str
    authors: str
    price: int | None = Field(
        validation_alias="current_price",
        description="What a copy costs now, in minor units. Null for a book that is not for sale.",
    )
    regular_price: int | None = Field(
        validation_alias="price", description="Higher than `price` during a sale."
    )
    available: int = Field(description="Copies that can be ordered now.")
    edition: str = Field(description="The same for the new and used offers of one edition.")
    condition: Condition
    condition_note: str
    translator: str
    language: str = Field(description="A code such as `tr`, or whatever the shop typed.")
    binding: str
    pages: int | None
    categories: list[str] = Field(description="Paths such as `Fiction > Crime`, and those above.")
    release_date: date | None
    on_preorder: bool = Field(description="An order of it waits until its copies arrive.")


class BookPage(Schema):
    items: list[BookAnswer]
    currency: str
    count: int
    page: int
    pages: int


@router.get("/books", response=BookPage, openapi_extra=documented({422: "A parameter is invalid"}))
def list_books(
    request: HttpRequest,
    q: str = "",
    page: Annotated[int, Query(ge=1)] = 1,
    per_page: Annotated[int, Query(ge=1, le=200)] = 100,
) -> dict[str, Any]:
    """Search by title, author, publisher, SKU or ISBN. Without `q`, every book in title order."""
    found = search(q, page=page, per_page=per_page)
    return {
        # A person past the end is shown the last page; a program must see that it is done.
        "items": list(found) if found.number == page else [],
        "currency": settings.CURRENCY,
        "count": found.paginator.count,
        "page": page,
        "pages": found.paginator.num_pages,
    }
