"""Does the work of makemessages and compilemessages with Babel, since they need GNU gettext."""

import re
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

from babel.messages import Catalog, extract, mofile, pofile
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.translation import templatize, to_locale

ROOT = Path(__file__).parents[4]
KEYWORDS = extract.DEFAULT_KEYWORDS | {
    "gettext_lazy": None,
    "gettext_noop": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}


class Command(BaseCommand):
    help = "Brings each language's .po file up to date with the code, and compiles it."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--check", action="store_true", help="write nothing")

    def handle(self, *args: Any, check: bool, **options: Any) -> None:
        # The outbox is a package of its own too, so its words are kept inside it.
        sources = {
            Path(settings.LOCALE_PATHS[0]): ("bookstore", "notifications", "ordering"),
            ROOT / "outbox" / "locale": ("outbox",),
        }
        problems = [
            f"{language}: {problem}"
            for folder, packages in sources.items()
            for language in dict(settings.LANGUAGES).keys() - {"en"}
            for problem in _refresh(folder, to_locale(language), _marked_strings(packages), check)
        ]
        if problems:
            raise CommandError("\n".join(problems))


def _refresh(folder: Path, locale: str, marked: Catalog, check: bool) -> Iterator[str]:
    po = folder / locale / "LC_MESSAGES" / "django.po"
    catalog = _updated(po, locale, marked)
    yield from _problems(catalog)
    for path, content in _files(po, catalog).items():
        if not check:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        elif not path.exists() or path.read_bytes() != content:
            yield f"{path} is stale. Run ./dev translations"


@cache
def _marked_strings(packages: tuple[str, ...]) -> Catalog:
    marked = Catalog()
    for path in (path for package in packages for path in sorted((ROOT / package).rglob("*"))):
        if path.suffix not in (".py", ".html", ".txt"):
            continue
        code = path.read_text("utf-8")
        if path.suffix != ".py":
            # This leaves gettext calls among blanked-out text, whose indents are not Python's.
            code = "\n".join(line.strip() for line in templatize(code).splitlines())
        if "gettext" in code or "_(" in code:
            for _, text, _, context in extract.extract("python", BytesIO(code.encode()), KEYWORDS):
                marked.add(text, context=context)
    return marked


def _updated(po: Path, locale: str, marked: Catalog) -> Catalog:
    if po.exists():
        catalog = pofile.read_po(BytesIO(po.read_bytes()), locale)
    else:
        catalog = Catalog(locale, header_comment="", project="Bookstore", fuzzy=False)
    catalog.update(marked, no_fuzzy_matching=True, update_creation_date=False)
    return catalog


def _problems(catalog: Catalog) -> Iterator[str]:
    for message in catalog:
        if not message.id:
            continue
        english = message.id if isinstance(message.id, str) else message.id[-1]
        forms = [message.string] if isinstance(message.string, str) else message.string or [""]
        if message.fuzzy or not all(forms):
            yield f"not translated: {english}"
        elif any(_placeholders(form) != _placeholders(english) for form in forms):
            yield f"placeholders or markup differ: {english}"


def _placeholders(text: str) -> set[str]:
    return set(re.findall(r"%\(\w+\)\w|<[^>]+>", text))


def _files(po: Path, catalog: Catalog) -> dict[Path, bytes]:
    source, compiled = BytesIO(), BytesIO()
    pofile.write_po(source, catalog, width=100, sort_output=True, ignore_obsolete=True)
    mofile.write_mo(compiled, catalog)
    return {po: source.getvalue(), po.with_suffix(".mo"): compiled.getvalue()}
