import subprocess
from importlib.resources import files

import pytest


@pytest.mark.slow
def test_prometheus_accepts_the_alert_rules_and_the_running_shops_metrics(stack):
    rules = files("bookstore.operations") / "prometheus-rules.yml"
    subprocess.run(["promtool", "check", "rules", rules], check=True)

    with stack.web.client() as client:
        bearer = {"Authorization": f"Bearer {stack.env['METRICS_TOKEN']}"}
        metrics = client.get("/metrics", headers=bearer).raise_for_status().content
    subprocess.run(["promtool", "check", "metrics"], input=metrics, check=True)
