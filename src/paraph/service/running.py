"""Runs the service under Uvicorn. Workers are processes, and are told all by the environment."""

import ctypes
import gc
import json
import multiprocessing
import os
import platform
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from paraph.errors import file_errors
from paraph.service.app import create_app, require_settings, warm_up
from paraph.store import Store

_OPTIONS = "PARAPH_SERVED_OPTIONS"
# A thread that holds the store's lock must not wait Python's usual 5 ms for each of its turns.
_SWITCH_SECONDS = 0.0005
_SECONDS_TO_FINISH = 5
# M_TRIM_THRESHOLD and M_MMAP_THRESHOLD.
_MALLOC_OPTIONS = {-1: 16 * 2**20, -3: 8 * 2**20}


class _OwnListener:
    """Becomes a socket of its own in each worker, between which Linux deals out connections.

    From one shared socket, one worker would take nearly all of a client's pool.
    """

    def __init__(self, address: tuple[str, int]) -> None:
        self._address = address

    def __reduce__(self) -> tuple[Any, ...]:
        return _bound, (self._address, socket.SO_REUSEPORT)


def serve(
    store_options: dict[str, Any],
    app_options: dict[str, Any],
    address: tuple[str, int],
    workers: int,
    announce: Callable[[str, int], None],
) -> None:
    """The options are the keywords of `Store` and of `create_app`.

    `announce` gets the host and the port, once a worker answers on it.
    """
    require_settings(**app_options)
    # This shows a wrong key at once, and compiles what each worker would otherwise compile.
    with Store(**store_options) as store:
        warm_up(store)
    with file_errors(f"{address[0]}, port {address[1]}"):
        listener = _bound(address)
    address = address[0], listener.getsockname()[1]

    os.environ[_OPTIONS] = json.dumps([store_options, app_options])
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # The access log would name signers.
    config = uvicorn.Config(
        f"{__name__}:worker",
        factory=True,
        workers=workers,
        access_log=False,
        log_level="warning",
        ws="none",
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    with listener, tempfile.TemporaryDirectory(prefix="paraph-metrics-") as folder:
        threading.Thread(target=_when_open, args=(address, announce), daemon=True).start()
        if workers == 1:
            uvicorn.Server(config).run([listener])
            return
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        shared: Any = listener
        if sys.platform == "linux":
            shared = _OwnListener(address)
            listener.close()  # it has shown that no other server has the port
        Multiprocess(config, sockets=[shared]).run()


def _bound(address: tuple[str, int], *options: int) -> socket.socket:
    """It listens only once a worker is ready, so that no request waits for one."""
    bound = socket.socket(
        socket.AF_INET6 if ":" in address[0] else socket.AF_INET, proto=socket.IPPROTO_TCP
    )
    for option in (socket.SO_REUSEADDR, *options):
        bound.setsockopt(socket.SOL_SOCKET, option, 1)
    bound.bind(address)
    return bound


def _when_open(address: tuple[str, int], announce: Callable[[str, int], None]) -> None:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address[0], address[0])
    while True:
        time.sleep(0.1)
        with suppress(OSError), socket.create_connection((host, address[1])):
            break
    announce(host, address[1])


def _give_large_blocks_back() -> None:
    """Each thread would otherwise keep the memory of its largest request, under glibc."""
    if platform.libc_ver()[0] == "glibc":
        for option, size in _MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, size)


def worker() -> FastAPI:
    _give_large_blocks_back()
    store_options, app_options = json.loads(os.environ[_OPTIONS])
    app = create_app(Store(**store_options), **app_options)
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_stop_after, args=(parent,), daemon=True).start()
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()  # or else a full collection walks all of Numba's objects in the middle of a request
    return app


def _stop_after(parent: multiprocessing.process.BaseProcess) -> None:
    """A worker must not hold the port after the service was killed."""
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
