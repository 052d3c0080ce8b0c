"""Gives each entry of the journal its document."""

from datetime import date

from django.db.models import Max
from django.utils import timezone, translation
from django.utils.http import int_to_base36

import outbox
from ordering import events
from ordering.accounting.models import Entry
from ordering.invoicing.content import content_of
from ordering.invoicing.models import Document, InvoiceSettings
from ordering.recovery.restores import restored_at

ISSUE = "invoices.issue"
INVOICED = (Entry.Kind.SALE, Entry.Kind.REVERSAL)


# One at a time, since each takes the number after the last. A sequence would leave a gap at every
# rollback. Should two ever run at once, the unique number fails one of them, and it is tried again.
@outbox.consumer(ISSUE, concurrency=1)
def issue(added: events.JournalEntryAdded) -> None:
    waiting = Entry.objects.select_related("order__billing").filter(document=None)
    if (entry := waiting.filter(pk=added.entry_id).first()) is None:
        return
    settings, order = InvoiceSettings.current(), entry.order
    invoice = order.documents.defer("pdf").first()
    if not (settings.enabled if entry.kind == Entry.Kind.SALE else invoice):
        return
    from ordering.invoicing import pdf  # ReportLab is too big to load into every process.

    document = _next_document(entry, settings)
    with translation.override(order.language):
        document.pdf = pdf.render(content_of(document, invoice, settings))
    document.save()
    issued = events.InvoiceIssued(
        number=order.number,
        document_id=document.pk,
        document_number=document.number,
        amount=entry.amount,
        currency=entry.currency,
    )
    outbox.publish(issued, key=order.number)


def _next_document(entry: Entry, settings: InvoiceSettings) -> Document:
    kind = Document.Kind.INVOICE if entry.kind in INVOICED else Document.Kind.CREDIT_NOTE
    today = timezone.localdate()
    series = _series(today.year)
    earlier = Document.objects.filter(kind=kind, series=series)
    serial = earlier.aggregate(last=Max("serial", default=0))["last"] + 1
    return Document(
        entry=entry,
        order=entry.order,
        kind=kind,
        series=series,
        serial=serial,
        number=f"{kind}-{series}-{serial:06}",
        issued_on=today,
        keep_until=date(today.year + settings.keep_years, 12, 31),
    )


def _series(year: int) -> str:
    """A restored database cannot know the last number that was sent, and skipping leaves a gap.

    So it begins a series of its own, named by the clock, which no restore sets back.
    """
    restored = restored_at()
    if restored is None or timezone.localdate(restored).year < year:
        return str(year)
    # Seven digits of milliseconds come round again only after two years.
    return f"{year}-{int_to_base36(int(restored.timestamp() * 1000))[-7:].upper()}"
