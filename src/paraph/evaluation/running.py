"""Runs a method over a corpus under a protocol."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from paraph._support.files import PathLike
from paraph._support.processes import spread
from paraph.errors import CorpusError, EnrolmentError, require_whole
from paraph.evaluation.corpus import Corpus, Failure, Progress, Writer, read_corpus
from paraph.evaluation.protocols import Pick, Protocol, untested_others
from paraph.evaluation.summary import Evaluation, summarise
from paraph.evaluation.trials import Trial
from paraph.methods.registry import enroll, find_method, is_built_in, settle_method
from paraph.signature import Signature
from paraph.verification import Method, Policy, Template, Verdict
from paraph.verification.enrolment import enroll_new
from paraph.verification.guards import objection
from paraph.verification.learning import rolled_over
from paraph.verification.policy import policy_of


def evaluate(
    corpus: Corpus | PathLike,
    *,
    method: PathLike | Method = "default",
    protocol: str = "first-5",
    seed: int = 0,
    policy: Policy | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    **keywords: Any,
) -> Evaluation:
    """Measure a method's error rates on a corpus.

    Each writer is enrolled from some genuine signatures. Their other genuine signatures, all
    skilled forgeries of them, and one signature of each other writer are then verified.

    Parameters
    ----------
    corpus
        A `Corpus`, or the path of a zip or a folder.
    method
        As in `enroll`. It may train on untested signatures of other writers, but gets no forgeries.
    protocol
        "first-N" enrols the first N signatures, and "random-N" draws N of them, ten times.
        "confirmed-N" and "unconfirmed-N" start as "first-N", and then learn.
    seed
        Fixes every random choice.
    policy
        Where to accept and where to reject.
    scheduler
        The address of a Dask scheduler, to run on a cluster.
    workers
        The number of processes. By default there is one for each core.
    progress
        A function to call with the name of the stage, the steps done and the total.
    **keywords
        The parts of a `Policy`, and the keywords of `read_corpus`.

    Returns
    -------
    Evaluation
        The error rates, and every trial.

    Raises
    ------
    CorpusError
        If the corpus has no known layout, or too little in it to evaluate.

    Examples
    --------
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> ann = paraph.Writer("ann", [signer.genuine(n) for n in range(7)], [signer.forgery(0)])
    >>> paraph.evaluate(paraph.Corpus("synthetic", [ann])).skilled.global_eer_percent
    0.0
    """
    chosen, plan = find_method(method), Protocol.parse(protocol)
    policy = policy_of(policy, **keywords)
    require_whole("seed", seed)
    if not isinstance(corpus, Corpus):
        corpus = read_corpus(corpus, progress=progress)
    writers = corpus.writers
    if len({writer.name for writer in writers}) < len(writers):
        raise CorpusError("two writers have the same name", source=corpus.name)

    chosen = settle_method(chosen, corpus.signatures(), policy)
    trials: list[Trial] = []
    not_enrolled: list[Failure] = []
    work = partial(_run_writer, writers, chosen, policy, plan, seed)
    workers = workers or (None if is_built_in(chosen) else 1)
    outcomes = spread(work, range(len(writers)), scheduler=scheduler, workers=workers)
    for claimed, (found, failed) in enumerate(outcomes):
        trials += found
        not_enrolled += failed
        if progress:
            progress("Verifying", claimed + 1, len(writers))
    if not trials:
        why = "".join(f"; writer {each.name}: {each.cause}" for each in not_enrolled[:1])
        raise CorpusError(f"no writer can be enrolled under {plan}{why}", source=corpus.name)
    return summarise(corpus, chosen, plan, int(seed), trials, not_enrolled)


def _run_writer(
    writers: Sequence[Writer],
    method: Method,
    policy: Policy,
    plan: Protocol,
    seed: int,
    claimed: int,
) -> tuple[list[Trial], list[Failure]]:
    trials, not_enrolled = [], []
    for draw in range(1, plan.draws + 1):
        try:
            trials += _run_draw(writers, claimed, draw, method, policy, plan, seed)
        except EnrolmentError as error:
            not_enrolled.append(Failure(writers[claimed].name, str(error)))
    return trials, not_enrolled


def _run_draw(
    writers: Sequence[Writer],
    claimed: int,
    draw: int,
    method: Method,
    policy: Policy,
    plan: Protocol,
    seed: int,
) -> list[Trial]:
    writer = writers[claimed]
    if len(writer.genuine) <= plan.references:
        raise EnrolmentError(
            f"has {len(writer.genuine)} genuine signatures, and needs {plan.references + 1} "
            "to leave one to test"
        )
    random = np.random.default_rng([seed, claimed, draw])
    references, picks = plan.split(writers, claimed, random)
    others = [_find(writers, pick)[1] for pick in untested_others(writers, picks, random)]
    others = [other for other in others if not objection(other)]
    enrolled = [writer.genuine[number] for number in references]
    template = enroll(enrolled, method=method, policy=policy, others=others)
    names, queries = zip(*(_find(writers, pick) for pick in picks), strict=True)
    if plan.learns:
        enrol = partial(enroll_new, method, policy=policy, others=others)
        verdicts = list(
            _in_order(plan, template, enrolled, zip(picks, queries, strict=True), enrol)
        )
    else:
        verdicts = template.verdicts(queries)
    found = zip(picks, names, verdicts, strict=True)
    return [Trial.of(verdict, draw, writer.name, pick.kind, name) for pick, name, verdict in found]


def _in_order(
    plan: Protocol,
    template: Template,
    enrolled: list[Signature],
    queries: Iterable[tuple[Pick, Signature]],
    enrol: Callable[..., Template],
) -> Iterator[Verdict]:
    """Each query is judged before it is learned, as a store would learn it."""
    learned: list[Signature] = []
    for pick, query in queries:
        (verdict,) = template.verdicts([query])
        yield verdict
        if plan.lesson(pick.kind, verdict):
            dropped = rolled_over([*learned, query])
            staying = [each for number, each in enumerate(learned) if number not in dropped]
            with suppress(EnrolmentError):
                template = enrol([query], stored=enrolled + staying)
                learned = [*staying, query]


def _find(writers: Sequence[Writer], pick: Pick) -> tuple[str, Signature]:
    writer = writers[pick.writer]
    folder, signatures = (
        ("forged", writer.forged) if pick.kind == "skilled" else ("genuine", writer.genuine)
    )
    signature = signatures[pick.number]
    return signature.source or f"{writer.name}/{folder}/{pick.number + 1}", signature
