"""Runs the service under Uvicorn. Workers are processes, and are told all by the environment."""

import gc
import os
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from paraph.errors import file_errors
from paraph.service.app import create_app, require_key, warm_up
from paraph.store import Store

_METHOD = "PARAPH_SERVED_METHOD"
# A thread that holds the store's lock must not wait Python's usual 5 ms for each of its turns.
_SWITCH_SECONDS = 0.0005


class _OwnListener:
    """Becomes a socket of its own in each worker, between which Linux deals out connections.

    From one shared socket, one worker would take nearly all of a client's pool.
    """

    def __init__(self, first: socket.socket) -> None:
        self._address, self._family = first.getsockname()[:2], first.family

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(socket.create_server, family=self._family, reuse_port=True), (self._address,)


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
        threading.Thread(
            target=_when_open, args=(listener.getsockname()[:2], announce), daemon=True
        ).start()
        if workers == 1:
            uvicorn.Server(config).run([listener])
            return
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        shared: Any = listener
        if sys.platform == "linux":
            shared = _OwnListener(listener)
            listener.close()  # it has shown that no other server has the port
        Multiprocess(config, sockets=[shared]).run()


def _when_open(address: tuple[str, int], announce: Callable[[int], None]) -> None:
    while True:
        time.sleep(0.1)
        with suppress(OSError), socket.create_connection(address):
            break
    announce(address[1])


def worker() -> FastAPI:
    app = create_app(Store(method=os.environ[_METHOD]), os.environ["PARAPH_API_KEY"])
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()  # or else a full collection walks all of Numba's objects in the middle of a request
    return app
