from ordering.catalog.models.books import (
    MAX_COPIES,
    MAX_PAGES,
    MAX_PRICE,
    MAX_WEIGHT,
    Book,
    Condition,
    Goods,
    StockChange,
    book_slug,
    can_be_ordered,
    offer_name,
    sort_title,
)
from ordering.catalog.models.covers import Cover, CoverArchive, CoverFile, CoverLink, CoverState
from ordering.catalog.models.finding import ListRenewal, OldLink, SearchEntry, StoredList, Word
from ordering.catalog.models.imports import Import

__all__ = [
    "MAX_PRICE",
    "MAX_COPIES",
    "MAX_WEIGHT",
    "MAX_PAGES",
    "Condition",
    "Goods",
    "Book",
    "book_slug",
    "offer_name",
    "can_be_ordered",
    "sort_title",
    "SearchEntry",
    "Word",
    "OldLink",
    "StoredList",
    "ListRenewal",
    "StockChange",
    "Cover",
    "CoverArchive",
    "CoverFile",
    "CoverLink",
    "CoverState",
    "Import",
]
