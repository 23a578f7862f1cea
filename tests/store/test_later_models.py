"""A stored signer outlasts a model that would have refused their references."""

from dataclasses import replace

import numpy as np
import pytest

import paraph
from paraph.store.packing import pack
from paraph.store.vault import Kept


def restore(store, signer, references):
    """As an import does, with no check."""
    store.enrolments.begin(
        signer, [Kept(pack(r), 0, "enrolled") for r in references], replace=False
    )


@pytest.fixture
def fussy():
    """Takes any two signatures for two people's."""
    model = paraph.PenModel.shipped()
    norms = model.matcher.norms._replace(strangeness=np.zeros(2))
    return replace(model, matcher=replace(model.matcher, norms=norms))


def test_they_are_verified_exported_and_imported(
    store, location, fussy, signer, references, tmp_path
):
    with pytest.raises(paraph.EnrolmentError):
        paraph.enroll(references[:2], method=fussy)
    paraph.export_signers(store, tmp_path / "all.jsonl")
    with paraph.Store(location, method=fussy) as later:
        assert later.verify("ann", signer.genuine(5)).accepted
        later.delete("ann")
        paraph.import_signers(later, tmp_path / "all.jsonl")
        assert later.verify("ann", signer.genuine(6)).accepted


def test_only_new_references_are_checked(store, signer, references):
    restore(store, "bo", [references[0], *references])
    assert store.enroll("bo", [signer.genuine(5)], add=True).references == 7
    for bad, cause in (
        (references[1], "repeats"),
        (paraph.SyntheticSigner(9).genuine(0), "unlike"),
    ):
        with pytest.raises(paraph.EnrolmentError, match=cause):
            store.enroll("bo", [bad], add=True)


def test_references_that_cannot_be_read_are_left_out(store, signer, references):
    dot = paraph.Trajectory([1, 1], [1, 1])
    restore(store, "bo", [dot, *references])
    restore(store, "cy", [dot])
    query = signer.genuine(5)
    assert store.verify("bo", query) == store.verify("ann", query)
    verdict = store.verify("cy", query)
    assert (verdict.outcome, verdict.code) == ("review", "no_references")
