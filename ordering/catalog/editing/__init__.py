"""Changes by hand that reach beyond one book."""

from ordering.catalog.editing.books import (
    categories_of,
    change_categories,
    delete,
    new_copy,
    save_edits,
    set_listed,
)

__all__ = ["categories_of", "change_categories", "delete", "new_copy", "save_edits", "set_listed"]
