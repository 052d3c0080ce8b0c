"""What buyers look through.

lists    editions in order: all, a category's, an author's, a search's, or chosen ones
indexes  the authors and the categories, with their numbers of editions
stored   the lists and indexes that are too long to work out for each request
storing  working those out ahead
offers   an edition's new and used offers
"""

from ordering.catalog.browse.indexes import authors, categories
from ordering.catalog.browse.lists import Sort, browse, editions, listed, search

__all__ = ["Sort", "authors", "browse", "categories", "editions", "listed", "search"]
