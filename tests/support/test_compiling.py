import numba

import paraph


def test_compiling_leaves_other_peoples_functions_alone(references):
    paraph.enroll(references)
    made = {}
    exec("def twice(x): return 2 * x", made)
    assert numba.njit(made["twice"])(4) == 8
