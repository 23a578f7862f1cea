import pytest
import sqlalchemy as sa

import paraph
from paraph.ink.rendering import on_paper
from paraph.methods.learned.pen import aligning
from paraph.scans import skeleton
from paraph.signature.scan import Handwriting
from paraph.simulation import scanners
from paraph.store import schema


def test_alignments_grow_no_faster_than_the_references(signer, monkeypatch):
    pairs, original = [], aligning.departures

    def counted(queries, query_starts, references, starts, *more):
        pairs.append((len(query_starts) - 1) * (len(starts) - 1))
        return original(queries, query_starts, references, starts, *more)

    monkeypatch.setattr(aligning, "departures", counted)
    totals = []
    for count in (25, 100):
        pairs.clear()
        paraph.enroll(map(signer.genuine, range(count)))
        totals.append(sum(pairs))
    assert totals[1] <= 4 * totals[0]


@pytest.mark.parametrize("kind", ["pen", "scan"])
def test_references_that_are_not_compared_are_still_guarded(signer, kind):
    def form(signature):
        return signature if kind == "pen" else Handwriting(on_paper(signature, 400).pixels)

    references = [form(signer.genuine(number)) for number in range(24)]
    template = paraph.enroll(references)
    copies = (
        references
        if kind == "pen"
        else [Handwriting(scanners.resized(s, 0.8).pixels) for s in references]
    )
    assert {each.code for each in template.verdicts(copies[:6])} == {"copy"}
    assert template.verify(form(signer.genuine(30))).accepted
    for odd, cause in (
        (copies[4], "repeats"),
        (form(paraph.SyntheticSigner(9).genuine(0)), "another person"),
    ):
        with pytest.raises(paraph.EnrolmentError, match=cause):
            paraph.enroll([references[0], odd, *references[2:]])


def test_stored_scans_are_lifted_only_once(tmp_path, signer, references, monkeypatch):
    scans, query = [on_paper(each) for each in references[:3]], on_paper(signer.genuine(5))
    expected = paraph.enroll(scans).verify(query).score
    with paraph.Store(tmp_path / "s.db") as store:
        store.enroll("ann", scans)
        with store.database.writing() as connection:  # as in a store of an earlier release
            connection.execute(sa.update(schema.references).values(traced=None))
        store.verify("ann", query, guarded=False)
    monkeypatch.setattr(skeleton, "handwriting_of", None)
    with paraph.Store(tmp_path / "s.db") as store:
        assert store.verify("ann", query, guarded=False).score == expected
