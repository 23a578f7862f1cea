"""Real processes that write at once, and are killed."""

import subprocess
import sys
import time
from collections import Counter

import numpy as np

import paraph

WRITER = """
import itertools, sys, paraph
signer, me = paraph.SyntheticSigner(3), int(sys.argv[2])
references, query = [signer.genuine(n) for n in range(3)], signer.genuine(4)
store = paraph.Store(sys.argv[1])
try:
    store.enroll("shared", references[:1])
    print("created shared", flush=True)
except paraph.ConflictError:
    pass
for n in itertools.count():
    store.enroll(f"{me}-{n}", references)
    print(f"enrolled {me}-{n}", flush=True)
    store.verify("shared", query, guarded=False)
    print("verified shared", flush=True)
    if n < 3:
        store.enroll("shared", [signer.genuine(10 * me + n + 10)], add=True)
        print("added shared", flush=True)
    store.enroll(f"{me}-{n}", references[::-1], replace=True)
"""


def test_writers_that_start_together_and_are_killed_lose_nothing(location):
    random, said = np.random.default_rng(0), []
    for batch in (range(4), range(4, 6)):
        commands = ([sys.executable, "-c", WRITER, location, str(me)] for me in batch)
        writers = [subprocess.Popen(words, stdout=subprocess.PIPE, text=True) for words in commands]
        for writer in writers:
            said += [writer.stdout.readline() for _ in range(14)]
        for writer in writers:
            time.sleep(random.uniform(0, 0.05))
            assert writer.poll() is None
            writer.kill()
            said += writer.stdout.readlines()
            writer.communicate()

    acknowledged = [line.split() for line in said if line.endswith("\n")]
    counts = Counter(what for what, _ in acknowledged)
    with paraph.Store(location) as store:
        held = {each.id: len(store.references(each.id)) for each in store.all_signers()}
        assert (counts["created"], counts["added"], held.pop("shared")) == (1, 18, 19)
        assert set(held.values()) == {3}
        assert set(held) >= {name for what, name in acknowledged if what == "enrolled"}
        assert 0 <= len(store.log("shared", limit=10**6)) - counts["verified"] <= 6
