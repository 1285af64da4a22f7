"""Reads a test server's metrics as Prometheus would."""

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.transports import PATIENCE, trusting


def scrape(server):
    reply = httpx.get(server.metrics_url, verify=trusting(None), timeout=PATIENCE)
    return list(text_string_to_metric_families(reply.raise_for_status().text))


def samples(server):
    return [sample for family in scrape(server) for sample in family.samples]


def total(server, name, **labels):
    return sum(
        sample.value
        for sample in samples(server)
        if sample.name == name and labels.items() <= sample.labels.items()
    )
