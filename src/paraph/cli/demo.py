"""`paraph demo`."""

from dataclasses import asdict

import paraph
from paraph.cli.options import AsJson, MethodName, Seed
from paraph.cli.output import describe, say, say_json

_REFERENCES = 5


def demo(method: MethodName = "default", seed: Seed = 0, as_json: AsJson = False) -> None:
    """Try paraph on synthetic signatures.

    Enrols an imaginary signer, then checks a genuine signature and a forgery.
    """
    signer = paraph.SyntheticSigner(seed)
    template = paraph.enroll(
        map(signer.genuine, range(_REFERENCES)),
        method=method,
        forgeries=map(signer.forgery, range(1, _REFERENCES + 1)),  # only kernel-fusion uses them
    )
    genuine = template.verify(signer.genuine(_REFERENCES))
    forgery = template.verify(signer.forgery(0))
    if as_json:
        verdicts = {"genuine": asdict(genuine), "forgery": asdict(forgery)}
        say_json({"synthetic": True, "seed": seed, "references": _REFERENCES, **verdicts})
        return
    say(f"Enrolled a signer from {_REFERENCES} synthetic signatures (seed {seed}).")
    say(f"Genuine  {describe(genuine)}")
    say(f"Forgery  {describe(forgery)}")
    say("With your own files: paraph compare QUERY REFERENCE...")
