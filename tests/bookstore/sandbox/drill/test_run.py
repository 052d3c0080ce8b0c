import re
import tempfile

import pytest
from django.core.management import CommandError, call_command

from bookstore.sandbox.drill import run
from bookstore.sandbox.drill.faults import Fault

# Two bugs planted in a real shop: some emails are never queued, and some sales leave the stock.
BUGS = """
CREATE FUNCTION drop_it() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
CREATE TRIGGER lose_mail BEFORE INSERT ON outbox_delivery FOR EACH ROW
    WHEN (NEW.consumer = 'mail.buyers' AND NEW.key LIKE 'B-100_') EXECUTE FUNCTION drop_it();
CREATE TRIGGER oversell BEFORE UPDATE ON catalog_book FOR EACH ROW
    WHEN (NEW.sku = 'SCARCE-0') EXECUTE FUNCTION drop_it();
"""


@pytest.mark.slow
def test_the_drill_fails_a_real_shop_with_planted_bugs(monkeypatch, capsys, tmp_path):
    class Planting(Fault):
        def inflict(self, process):
            with process.connect("bookstore") as database:
                database.execute(BUGS)
            super().inflict(process)

    monkeypatch.setattr(run, "plan_faults", lambda *_: [Planting("freeze", "postgres", 0, 0.1)])
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(CommandError, match="violations") as failure:
        call_command("drill", orders=60, seed=1)

    assert failure.value.returncode == 1
    failed = set(re.findall(r"^([a-z ]+?) +\d+  FAIL", capsys.readouterr().out, re.MULTILINE))
    assert {"missing emails", "oversold copies", "miscounted stock"} <= failed
