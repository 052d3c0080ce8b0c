"""Reading and inserting whole rows, for the few queries that every order, page or email makes.

The ORM builds a statement anew each time. For a model with dozens of columns, that takes several
times as long as PostgreSQL takes to run it. Everything else uses the ORM.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models

M = TypeVar("M", bound=models.Model)


def select(
    model: type[M], clauses: str, *params: Any, defer: tuple[str, ...] = (), **named: Any
) -> list[M]:
    """The rows that `clauses` picks, such as "WHERE number = %s"."""
    start, names, converted = _selection(model, defer)
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        cursor.execute(f"{start} {clauses}", params or named)
        rows = [list(row) for row in cursor.fetchall()]
    for row in rows:
        for place, field in converted:
            row[place] = field.from_db_value(row[place], field, connection)
    return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows]


def insert(rows: Sequence[M]) -> None:
    """Like `bulk_create`, but a column's `db_default` must serve all of the rows or none."""
    meta, connection = rows[0]._meta, connections[DEFAULT_DB_ALIAS]
    given = [field for field in meta.concrete_fields if _is_given(field, rows)]
    names = {field.name for field in given}
    made = [
        field for field in meta.concrete_fields if field.db_returning and field.name not in names
    ]
    marks = ", ".join([f"({', '.join(['%s'] * len(given))})"] * len(rows))
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {meta.db_table} ({_columns(given)}) VALUES {marks}"
            f" RETURNING {_columns(made)}",
            [f.get_db_prep_save(f.pre_save(row, True), connection) for row in rows for f in given],
        )
        for row, values in zip(rows, cursor.fetchall(), strict=True):
            for field, value in zip(made, values, strict=True):
                convert = getattr(field, "from_db_value", None)
                setattr(row, field.attname, convert(value, field, connection) if convert else value)
            row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def _is_given(field: Any, rows: Sequence[models.Model]) -> bool:
    """NULLs are left out too, as psycopg parses a statement of over 50 parameters every time."""
    values = [vars(row).get(field.attname) for row in rows]
    if field.has_db_default():
        return not all(isinstance(value, models.Expression) for value in values)
    return values.count(None) < len(values)


@cache
def _selection(
    model: type[models.Model], defer: tuple[str, ...]
) -> tuple[str, list[str], list[tuple[int, Any]]]:
    fields = [field for field in model._meta.concrete_fields if field.name not in defer]
    return (
        f"SELECT {_columns(fields)} FROM {model._meta.db_table}",
        [field.attname for field in fields],
        [(place, field) for place, field in enumerate(fields) if hasattr(field, "from_db_value")],
    )


def _columns(fields: Sequence[Any]) -> str:
    return ", ".join(f'"{field.column}"' for field in fields)
