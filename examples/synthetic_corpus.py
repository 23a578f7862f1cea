"""Write a small corpus of synthetic signatures, to try `paraph compare` and `paraph evaluate` on.

Usage: python examples/synthetic_corpus.py NEW_FOLDER
"""

import sys
from pathlib import Path

import paraph

if len(sys.argv) != 2 or Path(sys.argv[1]).exists():
    sys.exit(__doc__)

for seed in range(8):
    signer = paraph.SyntheticSigner(seed)
    for kind, sign in (("genuine", signer.genuine), ("forged", signer.forgery)):
        folder = Path(sys.argv[1], f"writer{seed + 1}", kind)
        folder.mkdir(parents=True)
        for number in range(1, 11):
            paraph.write(sign(number), folder / f"{number}.json")
