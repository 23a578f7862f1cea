import time
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest

import paraph
from paraph.ink.rendering import on_paper
from paraph.simulation import edits


def origins(store):
    return [(each.id, each.origin) for each in store.list_references("ann")]


def test_learned_references_roll_over_and_enrolled_ones_stay(store, signer):
    store.learn("ann", on_paper(signer.genuine(20)))
    for number in (*range(5, 14), 13):
        changed = store.learn("ann", signer.genuine(number))
    assert (changed.kind, changed.references) == ("mixed", 13)
    assert origins(store) == [(n, "enrolled") for n in range(1, 6)] + [
        (n, "confirmed") for n in (6, *range(9, 16))
    ]
    assert [(r.kind, r.device) for r in store.list_references("ann")[4:6]] == [
        ("pen", "synthetic"),
        ("scan", None),
    ]
    assert store.verify("ann", signer.genuine(5)).code == "replay"
    assert store.verify("ann", signer.genuine(14)).accepted


def test_learning_is_undone_back_to_a_date(store, signer):
    store.learn("ann", signer.genuine(5))
    between = datetime.now(UTC)
    store.learn("ann", signer.genuine(6))
    assert store.unlearn("ann", date.today() + timedelta(2)).references == 7
    assert store.unlearn("ann", between.replace(tzinfo=None)).references == 6
    assert store.unlearn("ann").references == 5
    with pytest.raises(paraph.ArgumentError, match="date"):
        store.unlearn("ann", "yesterday")


def test_a_listed_date_undoes_its_own_reference(store, signer, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1_800_000_000.0000007)
    store.learn("ann", signer.genuine(5))
    assert store.unlearn("ann", store.list_references("ann")[-1].added).references == 5


def test_a_reference_is_removed_by_an_id_that_is_never_used_again(store, signer, references):
    assert store.remove_reference("ann", 5).references == 4
    with pytest.raises(paraph.UnknownReferenceError, match="no reference 5"):
        store.remove_reference("ann", 5)
    store.enroll("ann", [signer.genuine(5)], add=True)
    store.rotate_key()
    assert [number for number, _ in origins(store)] == [1, 2, 3, 4, 6]
    store.enroll("bo", references[:1])
    with pytest.raises(paraph.EnrolmentError, match="no reference left"):
        store.remove_reference("bo", 1)


def test_a_wrongly_confirmed_forgery_is_pointed_out_and_a_stranger_refused(store, signer):
    before = store.explain("ann", signer.forgery(1)).verdict
    store.learn("ann", signer.forgery(0))
    assert [each.id for each in store.list_references("ann") if each.doubtful] == [6]
    assert store.verify("ann", signer.forgery(1)) == before
    with pytest.raises(paraph.EnrolmentError, match="another person"):
        store.learn("ann", paraph.SyntheticSigner(77).genuine(0))


def test_acceptances_are_learned_only_if_asked_and_only_under_guard(store, location, signer):
    assert store.verify("ann", signer.genuine(5)).accepted
    with paraph.Store(location, learn_above=1) as learning:
        learning.verify("ann", signer.genuine(6), guarded=False)
        learning.verify("ann", signer.forgery(0), threshold=-9)
        learning.verify("ann", signer.genuine(7))
    assert origins(store)[5:] == [(6, "accepted")]


def test_an_export_keeps_origins_and_dates(store, signer, tmp_path):
    store.learn("ann", signer.genuine(5))
    store.learn("ann", on_paper(signer.genuine(6)))
    paraph.export_signers(store, tmp_path / "all.jsonl")
    with paraph.Store(tmp_path / "other.db") as other:
        paraph.import_signers(other, tmp_path / "all.jsonl")
        assert other.list_references("ann") == store.list_references("ann")


def test_replaced_references_stay_known_however_edited(store, signer, references):
    store.enroll("ann", [signer.genuine(n) for n in range(5, 10)], replace=True)
    edited = edits.bent(edits.trimmed(references[0], random := np.random.default_rng(0)), random)
    assert [store.verify("ann", each).code for each in (references[1], edited)] == ["replay"] * 2


@pytest.mark.parametrize("edit", edits.EDITS)
def test_what_an_archive_check_accepted_cannot_be_replayed(store, signer, edit):
    first = store.verify("ann", signer.genuine(5), guarded=False)
    assert store.verify("ann", signer.genuine(5), guarded=False) == replace(first, seen_before=True)
    assert store.verify("ann", edit(signer.genuine(5), np.random.default_rng(0))).code == "replay"
    assert [each.seen_before for each in store.log("ann")] == [True, True, False]


def test_an_archive_check_locks_nobody_out(store, signer):
    for number in range(7):
        store.verify("ann", signer.forgery(number), guarded=False)
    assert store.verify("ann", signer.genuine(5)).accepted
