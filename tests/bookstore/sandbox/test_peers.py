import pytest
from django.core.management import CommandError, call_command

from bookstore.sandbox.bench.peers.table import OURS, Row, render


def test_a_ratio_above_one_always_means_that_the_shop_is_faster():
    figures = {OURS: 10, "celery": 40, "django": 5}
    table = render([Row("drain", "/s", figures), Row("latency", "ms", figures)]).splitlines()
    assert [line.split("|")[-2].strip() for line in table[2:]] == ["0.25", "2.00", "4.00", "0.50"]
    assert {line.count("|") for line in table} == {6}


@pytest.mark.parametrize("words", ["peers shop", "peers --size small", "shop --part calls"])
def test_options_that_would_be_ignored_are_refused(words):
    with pytest.raises(CommandError, match="peers runs alone"):
        call_command("bench", *words.split())
