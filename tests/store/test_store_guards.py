import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import paraph
from paraph.ink.rendering import on_paper
from paraph.simulation import scanners
from paraph.store import history


def test_five_rejections_lock_a_signer_out_for_ever_longer(store, signer, monkeypatch):
    def attempt(query):
        try:
            return store.verify("ann", query).accepted
        except paraph.LockedOutError as error:
            return error.retry_after

    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    bad, good = signer.forgery(0), signer.genuine(5)
    assert list(map(attempt, [bad] * 4 + [signer.genuine(6)] + [bad] * 5 + [good])) == [
        False
    ] * 4 + [True] + [False] * 5 + [30]
    now[0] += 30
    assert list(map(attempt, [bad, good])) == [False, 60]
    now[0] += 60
    assert list(map(attempt, [good, bad, bad])) == [True, False, False]


def test_attempts_at_once_are_counted_exactly(store, location, signer):
    def attempt(query):
        with paraph.Store(location) as own:
            try:
                return own.verify("ann", query).accepted
            except paraph.LockedOutError:
                return None

    with ThreadPoolExecutor(12) as pool:
        outcomes = list(pool.map(attempt, [signer.genuine(5)] * 12))
    assert [outcomes.count(each) for each in (True, False, None)] == [1, 5, 6]


def test_a_replay_is_rejected_in_disguise_and_long_after(store, signer, changed, monkeypatch):
    first = signer.genuine(5)
    noise = np.random.default_rng(0).normal(0, 0.03, len(first))
    assert store.verify("ann", first).accepted
    assert "replay" in store.verify("ann", changed(first, x=first.x + noise)).reason
    monkeypatch.setattr(history, "_LOOSELY_COMPARED", 2)
    assert all(store.verify("ann", signer.genuine(n)).accepted for n in (6, 7, 8))
    moved = changed(first, x=first.x + 7, t=first.t + 99)
    assert "replay" in store.verify("ann", moved).reason
    assert store.verify("ann", first, guarded=False).accepted


def test_a_scan_is_known_again_when_saved_anew(store, signer, references):
    store.enroll("bo", map(on_paper, references))
    scan = on_paper(signer.genuine(5))
    queries = (
        scan,
        scanners.compressed(scanners.resized(scan, 0.8)),
        on_paper(signer.genuine(6)),
    )
    assert ["replay" in store.verify("bo", each).reason for each in queries] == [
        False,
        True,
        False,
    ]


def test_a_retry_gets_the_first_answer_even_while_locked_out(store, signer):
    first = store.verify("ann", signer.genuine(5), idempotency_key="a")
    for _ in range(5):
        store.verify("ann", signer.forgery(0))
    assert store.verify("ann", signer.genuine(5), idempotency_key="a") == first
    assert (first.accepted, len(store.log("ann"))) == (True, 6)
    with pytest.raises(paraph.ConflictError):
        store.verify("ann", signer.genuine(6), idempotency_key="a")


@pytest.mark.parametrize("enrolled", [on_paper, lambda pen: pen], ids=["scans", "pens"])
def test_a_replay_is_told_in_the_terms_that_are_compared(store, signer, references, enrolled):
    store.enroll("bo", map(enrolled, references))
    pen = signer.genuine(5)
    assert store.verify("bo", pen).accepted
    backwards = paraph.Trajectory(pen.x[::-1], pen.y[::-1], pen_down=pen.pen_down[::-1])
    queries = (on_paper(pen, 500), backwards, pen, on_paper(signer.genuine(6)))
    codes = [store.verify("bo", each, shape_only=True).code for each in queries]
    assert codes == ["replay", "replay", "replay", "match"]


def test_a_replay_is_rejected_where_its_score_would_go_to_review(store, signer):
    assert store.verify("ann", signer.genuine(5)).accepted
    for number in (5, 6):
        store.verify("ann", signer.genuine(number), threshold=9)
    logged = [(each.outcome, each.code) for each in store.log("ann", limit=2)]
    assert logged == [("review", "below_threshold"), ("rejected", "replay")]
