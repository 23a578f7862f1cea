import subprocess
import sys

import numba

import paraph


def test_compiling_leaves_other_peoples_functions_alone(references):
    paraph.enroll(references)
    made = {}
    exec("def twice(x): return 2 * x", made)
    assert numba.njit(made["twice"])(4) == 8


def test_a_cached_verification_does_not_import_the_compiler():
    script = (
        "import sys, paraph; s = paraph.SyntheticSigner(1);"
        "print(paraph.enroll([s.genuine(n) for n in range(5)]).verify(s.genuine(5)).score,"
        "'numba.np.arraymath' in sys.modules)"
    )
    first, cached = (
        subprocess.check_output([sys.executable, "-c", script]).split() for _ in range(2)
    )
    assert cached == [first[0], b"False"]
