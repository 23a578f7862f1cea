"""Prometheus metrics. They name routes, and never a signer."""

import os

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, multiprocess

_REGISTRY = CollectorRegistry()
VERDICTS = Counter("paraph_verdicts", "Verdicts given.", ["outcome"], registry=_REGISTRY)
REQUESTS = Histogram(
    "paraph_request_seconds",
    "Time to answer a request.",
    ["method", "route", "status"],
    buckets=(0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
    registry=_REGISTRY,
)


def exposition() -> bytes:
    """Of all workers, if they share a folder for it."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(_REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
