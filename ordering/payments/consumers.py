"""The workers' side of payments: three consumers for each provider. Each is safe to run twice."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

import outbox
from ordering import events
from ordering.payments import differences, reconciling, refunds, webhooks
from ordering.payments.commands import command_for, name_for
from ordering.payments.providers import all_providers, get_provider
from ordering.payments.providers.interface import OutcomeUnknown, PaymentNotFound, Provider
from ordering.payments.refunds import comparing


@contextmanager
def _asking_again_if_busy(provider: Provider) -> Iterator[None]:
    try:
        yield
    except OutcomeUnknown:
        raise outbox.Later(provider.ask_every) from None


def _declare_consumers(provider: Provider) -> None:
    def consumer(job: str, *takes: type[outbox.Command], late: int) -> Callable[[Any], Any]:
        rate, concurrency = provider.pace[job]
        return outbox.consumer(
            name_for(provider.name, f"payments.{job}"),
            topic=tuple(command_for(provider.name, plain).__kind__.type for plain in takes),
            external=True,
            pool="payments",
            circuit=provider.circuit,
            rate=rate,
            concurrency=concurrency,
            # Room for four provider calls that each run into their timeout.
            time_limit=timedelta(seconds=45),
            alert_after=timedelta(minutes=late),
        )

    @consumer("reconcile", events.ReconcilePayment, late=2)
    def reconcile(command: events.ReconcilePayment) -> None:
        with _asking_again_if_busy(provider):
            reconciling.reconcile(command.number)

    @consumer("webhooks", events.ReadProviderNotice, late=2)
    def read_notice(command: events.ReadProviderNotice) -> None:
        with _asking_again_if_busy(provider), suppress(PaymentNotFound):
            webhooks.act_on(command)

    @consumer("refunds", events.SendRefund, events.CheckRefunds, late=15)
    def keep_refunds(command: events.SendRefund | events.CheckRefunds) -> None:
        with _asking_again_if_busy(provider):
            if isinstance(command, events.SendRefund):
                refunds.send(command.refund_id)
            else:
                differences.compare(get_provider(provider.name))
                comparing.check_recent(get_provider(provider.name))


for _provider in all_providers():
    _declare_consumers(_provider)
