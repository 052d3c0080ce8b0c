"""The sales chart, by day or by month."""

from datetime import date, timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from bookstore.backoffice.access import require
from bookstore.backoffice.pages.exports import ExportForm
from bookstore.backoffice.rendering import page
from ordering.accounting import figures

FIGURES = ("orders", "copies", "sold", "cancelled", "refunded", "net")


def sales(request: HttpRequest) -> HttpResponse:
    require(request, "backoffice.see_sales")
    today = timezone.localdate()
    unit = "month" if request.GET.get("by") == "month" else "day"
    bars = _figures(unit, _months(today) if unit == "month" else _days(today))
    highest = max(max(bar["net"] for bar in bars), 0)
    for bar in bars:
        bar["height"] = round(100 * max(bar["net"], 0) / (highest or 1))
    return page(
        request,
        "sales",
        _("Sales"),
        unit=unit,
        date_format="M Y" if unit == "month" else "j M",
        bars=bars,
        highest=highest,
        total={name: sum(bar[name] for bar in bars) for name in FIGURES},
        export=ExportForm(initial={"first": today.replace(day=1), "last": today}),
    )


def _days(today: date) -> list[date]:
    return [today - timedelta(days=back) for back in reversed(range(30))]


def _months(today: date) -> list[date]:
    now = today.year * 12 + today.month - 1
    return [date(month // 12, month % 12 + 1, 1) for month in range(now - 11, now + 1)]


def _figures(unit: str, starts: list[date]) -> list[dict[str, Any]]:
    bars: dict[date, dict[str, Any]] = {
        start: {"start": start, **dict.fromkeys(FIGURES, 0)} for start in starts
    }
    for total in figures.since(starts[0]):
        if bar := bars.get(total.day.replace(day=1) if unit == "month" else total.day):
            bar |= {name: bar[name] + getattr(total, name) for name in FIGURES}
    return list(bars.values())
