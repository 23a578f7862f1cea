"""Builds templates from stored references, and keeps the latest used, by their revision."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from cachetools import LRUCache

from paraph.methods.identity import identity
from paraph.methods.registry import kind_of, method_for
from paraph.store.packing import is_current, traced, unpack
from paraph.store.vault import Enrolment
from paraph.verification import Method, Policy, Template
from paraph.verification.enrolment import build

_MOST_BYTES = 96 * 2**20
# About what a template holds for each byte of a pen's movement, and for each shape.
_FOR_A_BYTE, _FOR_A_SHAPE = 8, 1_500_000


class Built(NamedTuple):
    """`references` has the ids of all, and `doubtful` of those that are set aside.

    `new_tracings` has, by id, those that the store lacks.
    """

    template: Template
    model: str
    revision: str
    size: int
    references: tuple[int, ...]
    doubtful: frozenset[int]
    new_tracings: dict[int, bytes]


class Templates:
    def __init__(self, method: Method) -> None:
        self._method, self._lock = method, threading.Lock()
        # One that is larger than the cache fills it, as it is the slowest to build again.
        self._kept: LRUCache[tuple[str, bool], Built] = LRUCache(
            _MOST_BYTES, lambda built: min(built.size, _MOST_BYTES)
        )

    def get(self, revision: str, policy: Policy, load: Callable[[], Enrolment]) -> Built:
        """The template of this revision, or of a later one if `load` finds that."""
        plain = Policy(shape_only=policy.shape_only)
        with self._lock:
            built = self._kept.get((revision, policy.shape_only))
        if built is None:
            built = self._build(load(), plain)
            with self._lock:
                self._kept[built.revision, policy.shape_only] = built
        return built if policy == plain else built._replace(template=built.template.under(policy))

    def forget(self, revision: str) -> None:
        with self._lock:
            for shape_only in (False, True):
                self._kept.pop((revision, shape_only), None)

    def __reduce__(self) -> tuple[type["Templates"], tuple[Method]]:
        return Templates, (self._method,)

    def _build(self, enrolment: Enrolment, policy: Policy) -> Built:
        references = {
            unpack(each.packed, each.traced, f"stored as {each.id}"): each
            for each in enrolment.references
        }
        method = method_for(self._method, kind_of(references), policy)
        template, size = build(method, list(references), policy), 0
        for signature, kept in references.items():
            by_shape = template.compares_shapes or signature.kind == "scan"
            size += len(kept.packed) + (
                _FOR_A_SHAPE if by_shape else len(kept.packed) * _FOR_A_BYTE
            )
        doubtful = frozenset(references[each].id for each in template.doubtful)
        ids = tuple(each.id for each in enrolment.references)
        untraced = {kept.id: s for s, kept in references.items() if not is_current(kept.traced)}
        tracings = {number: found for number, s in untraced.items() if (found := traced(s))}
        return Built(template, identity(method), enrolment.revision, size, ids, doubtful, tracings)
