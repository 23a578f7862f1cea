"""Runs the service under Uvicorn. Workers are processes, and are told all by the environment."""

import gc
import os
import socket
import sys
import tempfile
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from paraph.errors import file_errors
from paraph.service.app import create_app, require_key, warm_up
from paraph.store import Store

_METHOD = "PARAPH_SERVED_METHOD"
# A thread that holds the store's lock must not wait Python's usual 5 ms for each of its turns.
_SWITCH_SECONDS = 0.0005


def serve(
    location: str | None,
    method: str,
    api_key: str,
    address: tuple[str, int],
    workers: int,
    announce: Callable[[int], None],
) -> None:
    """`announce` gets the port, once connections to it are taken."""
    require_key(api_key)
    # This shows a wrong key at once, and compiles what each worker would otherwise compile.
    with Store(location, method=method) as store:
        warm_up(store)
    with file_errors(f"{address[0]}, port {address[1]}"):
        family = socket.AF_INET6 if ":" in address[0] else socket.AF_INET
        listener = socket.create_server(address, family=family, backlog=2048)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    os.environ.update({"PARAPH_API_KEY": api_key, _METHOD: method, "OPENBLAS_NUM_THREADS": "1"})
    os.environ.update({"PARAPH_STORE": location} if location else {})
    # The access log would name signers.
    config = uvicorn.Config(
        f"{__name__}:worker",
        factory=True,
        workers=workers,
        access_log=False,
        log_level="warning",
        ws="none",
    )
    with listener, tempfile.TemporaryDirectory(prefix="paraph-metrics-") as folder:
        announce(listener.getsockname()[1])
        if workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
            Multiprocess(config, sockets=[listener]).run()


def worker() -> FastAPI:
    app = create_app(Store(method=os.environ[_METHOD]), os.environ["PARAPH_API_KEY"])
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()  # or else a full collection walks all of Numba's objects in the middle of a request
    return app
