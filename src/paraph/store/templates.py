"""Builds templates from stored references, and keeps the latest used, by their revision."""

import copy
import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple

from paraph.methods import Method, Template, enroll
from paraph.methods.enrolment import model_version, set_threshold, settle_method
from paraph.signature import Scan
from paraph.store.packing import unpack
from paraph.store.vault import Enrolment

_MOST_BYTES = 96 * 2**20
# About what a template holds for each point of a pen, and for each scan.
_A_POINT, _A_SHAPE = 200, 1_500_000


class Terms(NamedTuple):
    """As the keywords of `paraph.enroll`."""

    threshold: float | None = None
    false_accept_rate: float | None = None
    shape_only: bool = False


class Built(NamedTuple):
    template: Template
    model: str
    revision: str
    size: int


class Templates:
    def __init__(self, method: Method) -> None:
        self._method, self._size = method, 0
        self._kept: OrderedDict[tuple[str, bool], Built] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, revision: str, terms: Terms, load: Callable[[], Enrolment]) -> Built:
        """The template of this revision, or of a later one if `load` finds that."""
        with self._lock:
            if built := self._kept.get(key := (revision, terms.shape_only)):
                self._kept.move_to_end(key)
        built = built or self._build(load(), terms.shape_only)
        if terms.threshold is None and terms.false_accept_rate is None:
            return built
        own = copy.copy(built.template)
        set_threshold(own, terms.threshold, terms.false_accept_rate)
        return built._replace(template=own)

    def forget(self, revision: str) -> None:
        with self._lock:
            for shape_only in (False, True):
                if built := self._kept.pop((revision, shape_only), None):
                    self._size -= built.size

    def __reduce__(self) -> tuple[type["Templates"], tuple[Method]]:
        return Templates, (self._method,)

    def _build(self, enrolment: Enrolment, shape_only: bool) -> Built:
        references = list(map(unpack, enrolment.references))
        method = settle_method(self._method, references, shape_only=shape_only)
        template = enroll(references, method=method, shape_only=shape_only)
        model = model_version(method)
        size = sum(map(len, enrolment.references)) + sum(
            _A_SHAPE if shape_only or isinstance(each, Scan) else len(each) * _A_POINT
            for each in references
        )
        built, key = (
            Built(template, model, enrolment.revision, size),
            (enrolment.revision, shape_only),
        )
        with self._lock:
            if key not in self._kept:
                self._kept[key] = built
                self._size += size
            while self._size > _MOST_BYTES and len(self._kept) > 1:
                self._size -= self._kept.popitem(last=False)[1].size
        return built
