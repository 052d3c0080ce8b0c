"""What the owner learns from sales: the daily figures, and which books are running out."""

import outbox
from ordering import events
from ordering.accounting import catching_up, figures, low_stock
from ordering.accounting.models import DayTotal

Movement = (
    events.OrderConfirmed | events.OrderCancelled | events.OrderRefunded | events.OrderRefundFailed
)


def clear_figures() -> None:
    DayTotal.objects.all().delete()


@outbox.consumer("sales.figures", concurrency=1, linger=True, from_start=True, reset=clear_figures)
def add_up(movements: list[Movement]) -> None:
    """The events only say that the shop is trading. The figures come from the journal."""
    figures.close_days()


@outbox.consumer("sales.journal", concurrency=1, linger=True)
def complete_journal(steps: list[Movement | events.OrderShipped | events.OrderCollected]) -> None:
    """Apart from `sales.figures`, whose deliveries an older worker would take."""
    catching_up.catch_up({step.number for step in steps})


@outbox.consumer("sales.low_stock", concurrency=1, linger=True)
def notice_low_stock(sales: list[events.OrderConfirmed]) -> None:
    low_stock.note_sale({line.sku for sale in sales for line in sale.lines})
