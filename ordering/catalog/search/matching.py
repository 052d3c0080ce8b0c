"""Search by title, author, publisher, SKU or ISBN."""

import re
from difflib import get_close_matches
from itertools import groupby

from django.db import connection

from ordering.catalog import isbns
from ordering.catalog.search.words import spell_signs, words

MAX_RESULTS = 1000  # nobody pages further, and ranking every "the" would take ten times as long
MAX_QUERY = 300  # characters
MAX_TERMS = 12
ISBN_START = re.compile(r"97[89][0-9]+")
MIN_TYPO_LENGTH = 4  # shorter words are one keystroke away from too many others
MAX_MEANINGS = 20  # of one mistyped word
# What people put between a title's words, or between the title and its author.
FILLERS = {"a", "an", "and", "by", "of", "the", "ile", "ve", "yazar"}

# The title index is asked too, so that the cap on matches cannot lose a book called "It".
# MATERIALIZED keeps the planner from answering the LIMIT by reading the whole table.
MATCHES = """
WITH matching AS MATERIALIZED (
    SELECT book_id, words @@ %(whole)s::tsquery AS whole
    FROM catalog_searchentry WHERE words @@ %(query)s::tsquery
), candidate AS (
    (SELECT id AS book_id, true AS whole FROM catalog_book
     WHERE sort_title >= %(phrase)s AND sort_title < %(phrase)s || '!'
     ORDER BY sort_title LIMIT 100)
    UNION (SELECT * FROM matching LIMIT %(limit)s)
)
SELECT id, edition FROM candidate JOIN catalog_book book ON book.id = book_id
WHERE listed OR %(hidden)s
ORDER BY sort_title = %(phrase)s DESC, whole DESC, strpos(sort_title, %(phrase)s) > 0 DESC,
         stock > 0 DESC, sort_title, id
LIMIT %(limit)s
"""
# A misspelling leaves a word's start or its end as it is, and most of its letters.
SIMILAR = """
SELECT text FROM catalog_word
WHERE (text LIKE %(start)s || '%%' OR reverse(text) LIKE %(end)s || '%%')
  AND abs(length(text) - length(%(term)s)) <= length(%(term)s) / 4
  AND length(translate(text, %(term)s, '')) <= length(%(term)s) / 4
"""


def matches(query: str, *, hidden: bool = False) -> dict[int, str]:
    """The id and edition of each book, best first.

    Every word must match the start of a word. Only if that finds nothing are fillers left out,
    and then typos tried.
    """
    query = query[:MAX_QUERY]
    isbn = isbns.find(query) or isbns.compact(query)
    if ISBN_START.fullmatch(isbn) and (by_isbn := _matches([isbn], {}, hidden)):
        return by_isbn
    if not (typed := words(spell_signs(query))[:MAX_TERMS]):
        return {}
    terms = [term for term in typed if term not in FILLERS] or typed
    for wanted in [typed] if terms == typed else [typed, terms]:
        if exact := _matches(wanted, {}, hidden):
            return exact
    meant = {term: _near_misses(term) for term in terms}
    return _matches(terms, meant, hidden) if any(meant.values()) else {}


def _matches(terms: list[str], meant: dict[str, list[str]], hidden: bool) -> dict[int, str]:
    # Terms hold only letters and digits, so none can be read as an operator of tsquery.
    choices = [
        [f"{term}:*" if len(term) > 1 else term, *joined, *meant.get(term, [])]
        for term, joined in zip(terms, _joined(terms), strict=True)
    ]
    with connection.cursor() as cursor:
        cursor.execute(
            MATCHES,
            {
                "query": " & ".join(f"({' | '.join(choice)})" for choice in choices),
                "whole": " & ".join(terms),
                "phrase": " ".join(terms),
                "hidden": hidden,
                "limit": MAX_RESULTS,
            },
        )
        return dict(cursor.fetchall())


def _joined(terms: list[str]) -> list[set[str]]:
    """Each term as one word with a neighbour, as in "o brien", or with its fellow initials."""
    runs = [list(run) for _, run in groupby(terms, key=len)]
    initials = ["".join(run) if len(term) == 1 else term for run in runs for term in run]
    return [
        {"".join(terms[max(at - 1, 0) : at + 1]), "".join(terms[at : at + 2]), initials[at]}
        for at in range(len(terms))
    ]


def _near_misses(term: str) -> list[str]:
    """The words of the catalogue that the term may have meant."""
    if len(term) < MIN_TYPO_LENGTH or not term.isalpha():
        return []
    with connection.cursor() as cursor:
        cursor.execute(SIMILAR, {"term": term, "start": term[:2], "end": term[3:][::-1][:4]})
        similar = [text for (text,) in cursor.fetchall()]
    # One wrong letter is always close enough.
    return get_close_matches(term, similar, n=MAX_MEANINGS, cutoff=min(0.8, 1 - 1 / len(term)))
