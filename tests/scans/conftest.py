import pytest

import paraph
from paraph.ink.rendering import on_paper


@pytest.fixture(scope="session")
def scans(signer):
    return [on_paper(signer.genuine(number)) for number in range(7)]


@pytest.fixture(scope="session")
def template(scans):
    return paraph.enroll(scans[:5])
