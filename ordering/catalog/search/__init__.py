"""The search index: the words that a book is found by, and how a query is matched to them."""
