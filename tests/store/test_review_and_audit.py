import csv
import hashlib
import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import numpy as np
import pytest
import sqlalchemy as sa

import paraph
from paraph.ink.rendering import on_paper
from paraph.signature.scan import png
from paraph.store import audit, schema


@pytest.fixture
def case(store, signer):
    return store.verify("ann", signer.genuine(5), threshold=9, document="=1+1").id


def test_a_case_is_kept_encrypted_until_it_is_decided(store, signer, case):
    store.verify("ann", signer.genuine(6))
    store.verify("ann", paraph.SyntheticSigner(9).genuine(0))
    assert [each.id for each in store.cases()] == [case]
    with store.database.reading() as connection:
        assert signer.genuine(5).x[:2].tobytes() not in connection.scalar(
            sa.select(schema.cases.c.sealed)
        )
    store.rotate_key()
    np.testing.assert_equal(store.questioned(case).x, signer.genuine(5).x)

    assert store.decide(case, genuine=True, learn=True).learned
    assert (store.cases(), store.list_references("ann")[-1].origin) == ([], "confirmed")
    assert [(e.event, e.genuine) for e in store.events(document="=1+1")] == [
        ("decision", True),
        ("verification", True),
    ]
    with pytest.raises(paraph.ConflictError, match="decided already"):
        store.questioned(case)
    with pytest.raises(paraph.NotFoundError):
        store.decide(case + 1, genuine=True)


def test_a_signature_that_was_found_genuine_cannot_be_replayed(store, signer, case):
    store.decide(case, genuine=True)
    assert store.verify("ann", signer.genuine(5)).code == "replay"


def test_only_one_of_many_reviewers_decides(store, location, case):
    def decide(number):
        with paraph.Store(location) as own:
            try:
                return own.decide(case, genuine=number % 2 == 0).genuine
            except paraph.ConflictError:
                return None

    with ThreadPoolExecutor(6) as pool:
        decided = [each for each in pool.map(decide, range(6)) if each is not None]
    assert decided == [each.genuine for each in store.events(event="decision")]
    assert len(decided) == 1


def test_a_case_is_erased_after_thirty_days(store, location, case, monkeypatch):
    now = time.time()
    for days, left in ((29, 1), (31, 0)):
        monkeypatch.setattr(time, "time", lambda days=days: now + days * 86400)
        with paraph.Store(location) as later, later.database.reading() as connection:
            assert len(connection.execute(sa.select(schema.cases)).all()) == left


def test_a_signer_who_was_replaced_does_not_learn_an_older_case(store, signer, case):
    store.enroll("ann", map(signer.genuine, range(10, 14)), replace=True)
    assert "replaced" in store.decide(case, genuine=True, learn=True).not_learned
    assert store.signer("ann").references == 4


def test_the_log_ties_a_verdict_to_all_that_made_it(store, signer, references):
    desk = store.for_tenant("default", key_name="desk")
    desk.enroll("bo", [on_paper(each) for each in references[:3]])
    desk.remove_reference("bo", 2)
    file = png(on_paper(signer.genuine(5)).pixels)
    verdict = desk.verify("bo", paraph.read(file), document="contract-7", reject_below=-2)
    entry, removal, enrolment = store.events(key="desk")
    assert (entry.id, entry.signer, entry.document, entry.box) == (
        verdict.id,
        "bo",
        "contract-7",
        verdict.box,
    )
    assert (entry.references, entry.policy) == ((1, 3), {"reject_below": -2})
    assert entry.digest == hashlib.sha256(file).hexdigest()
    assert [(e.event, e.references) for e in (removal, enrolment)] == [
        ("removal", (2,)),
        ("enrolment", (1, 2, 3)),
    ]
    assert store.events(since=entry.time.replace(microsecond=0), event="verification") == [entry]
    assert store.events(until=datetime(2020, 1, 1, tzinfo=UTC)) == []


def test_the_log_is_exported_whole_and_its_text_stays_text(store, case, monkeypatch):
    monkeypatch.setattr(audit, "_PAGE", 1)
    rows = list(csv.DictReader(audit.as_csv(store.all_events())))
    assert [(row["event"], row["document"]) for row in rows] == [
        ("verification", "'=1+1"),
        ("enrolment", ""),
    ]
    assert [json.loads(line)["id"] for line in audit.as_json_lines(store.all_events())] == [
        int(row["id"]) for row in rows
    ]


def test_a_batch_logs_its_documents_and_queues_its_reviews(store, signer, tmp_path):
    paraph.write(signer.genuine(5), tmp_path / "a.json")
    (tmp_path / "m.csv").write_text("signer,file,document,threshold\nann,a.json,d1,9\n")
    runs = [list(paraph.verify_batch(store, tmp_path / "m.csv")) for _ in range(2)]
    assert [(each.id, each.verification.document) for each in store.cases()] == [
        (runs[0][0].verdict.id, "d1")
    ]
    assert runs[1][0].verdict.id == runs[0][0].verdict.id


def test_an_enrolment_can_be_retried_under_a_key(store, references):
    first, again = (store.enroll("bo", references[:3], idempotency_key="k") for _ in range(2))
    assert first == again
    with pytest.raises(paraph.ConflictError, match="another request"):
        store.enroll("bo", references[:2], idempotency_key="k", replace=True)


def test_a_dot_is_no_attempt(store, signer):
    for _ in range(6):
        assert store.verify("ann", paraph.Trajectory([0, 0], [0, 0])).code == "too_simple"
    assert store.verify("ann", signer.genuine(5)).accepted


def test_tenants_may_share_an_id_and_see_only_their_own(store, signer, case):
    acme, other = store.for_tenant("acme"), paraph.SyntheticSigner(8)
    assert (acme.signers(), acme.events(), acme.cases()) == ([], [], [])
    with pytest.raises(paraph.NotFoundError):
        acme.decide(case, genuine=True)
    acme.enroll("ann", map(other.genuine, range(4)))
    assert [each.verify("ann", other.genuine(5)).accepted for each in (acme, store)] == [
        True,
        False,
    ]
    assert [len(acme.signers(search=text)) for text in ("AN", "acme", "%")] == [1, 0, 0]
    assert store.rotate_key() == 2
    acme.delete("ann")
    assert [each.id for each in store.signers()] == ["ann"]
