"""`paraph demo`."""

from dataclasses import asdict

import paraph
from paraph.cli.options import AsJson, MethodName, Seed
from paraph.cli.output import describe, say, say_json

_REFERENCES = 5


def demo(method: MethodName = "default", seed: Seed = 0, as_json: AsJson = False) -> None:
    """Try paraph on synthetic signatures.

    Enrols an imaginary signer, then checks a genuine signature, a forgery, and a signed page.
    """
    signer = paraph.SyntheticSigner(seed)
    template = paraph.enroll(
        map(signer.genuine, range(_REFERENCES)),
        method=method,
        forgeries=map(signer.forgery, range(1, _REFERENCES + 1)),  # only kernel-fusion uses them
    )
    genuine = template.verify(signer.genuine(_REFERENCES))
    forgery = template.verify(signer.forgery(0))
    page = _signed_page(signer) if method == "default" else None
    if as_json:
        verdicts = {"genuine": asdict(genuine), "forgery": asdict(forgery)}
        verdicts |= {"page": asdict(page)} if page else {}
        say_json({"synthetic": True, "seed": seed, "references": _REFERENCES, **verdicts})
        return
    say(f"Enrolled a signer from {_REFERENCES} synthetic signatures (seed {seed}).")
    say(f"Genuine  {describe(genuine)}")
    say(f"Forgery  {describe(forgery)}")
    if page:
        say("A synthetic contract that two people signed, against five scanned specimens:")
        say(f"Page     {describe(page)}")
    say("With your own files: paraph compare QUERY REFERENCE...")


def _signed_page(signer: "paraph.SyntheticSigner") -> "paraph.Verdict":
    from paraph.ink.rendering import on_paper

    specimens = [on_paper(signer.genuine(number)) for number in range(_REFERENCES)]
    other = paraph.SyntheticSigner(signer.seed + 1).genuine(0)
    return paraph.enroll(specimens).verify(
        paraph.synthetic_page([other, signer.genuine(_REFERENCES)])
    )
