from datetime import timedelta

import outbox
from ordering.catalog.covers import archives, links, pictures
from ordering.catalog.importing import jobs, merging


# External, so that it runs outside a transaction and the admin can see its progress.
@outbox.consumer(
    "catalogue.imports",
    external=True,
    concurrency=1,
    attempts=3,
    time_limit=timedelta(minutes=15),
    alert_after=timedelta(minutes=30),
)
def read_file(command: jobs.ReadCatalogFile | merging.VacuumCatalog) -> None:
    if isinstance(command, merging.VacuumCatalog):
        merging.vacuum()
    else:
        jobs.run(command.import_id)


@outbox.consumer(
    "catalogue.cover_files",
    external=True,
    concurrency=pictures.AT_ONCE,
    time_limit=timedelta(minutes=5),
    alert_after=timedelta(hours=1),
)
def load_covers(command: archives.LoadCovers) -> None:
    for file_id in command.file_ids:
        archives.load(file_id)


@outbox.consumer(
    "catalogue.cover_links",
    external=True,
    concurrency=16,  # hosts
    time_limit=timedelta(minutes=5),
    alert_after=timedelta(hours=6),
)
def fetch_covers(command: links.FetchCovers) -> None:
    links.fetch(command)
