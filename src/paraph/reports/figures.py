"""An evaluation's figures in words, shared by the terminal and the page."""

from typing import TYPE_CHECKING

from paraph.evaluation.contest import ErrorRates
from paraph.evaluation.differences import Difference
from paraph.evaluation.summary import Evaluation

if TYPE_CHECKING:
    from paraph.evaluation.finding import FindingRates

FITTED_NOTE = "The method was fitted on this corpus, so these figures flatter it."

FINDER_NOTE = (
    "The finder learned from parts of Tobacco800 and Roboflow 100, which therefore flatter it."
)

_MEASURES = (
    "Global EER",
    "Per-writer EER",
    "False accepts at the threshold",
    "False rejects at the threshold",
    "Genuine sent to review",
    "Genuine rejected outright",
    "Forgeries sent to review",
    "Cllr",
    "Minimum Cllr",
    "Forgery trials",
    "Genuine trials",
)


def title(evaluation: Evaluation) -> str:
    return f"Method {evaluation.method} on {evaluation.corpus}, {evaluation.protocol}"


def figure_table(evaluation: Evaluation) -> list[tuple[str, str, str]]:
    """Rows of text, under a row of headings."""
    counts = evaluation.trial_counts
    skilled = _column(evaluation.skilled, counts["skilled"], counts["genuine"])
    random = _column(evaluation.random, counts["random"], counts["genuine"])
    rows = zip(_MEASURES, skilled, random, strict=True)
    return [("", "Skilled forgeries", "Random forgeries"), *rows]


def difference_table(found: Difference) -> list[tuple[str, str]]:
    """In points of EER. Below 0, the first method is the better."""

    def points(value: float, interval: tuple[float, float] | None) -> str:
        return f"{value:+.2f}" + (f" [{interval[0]:+.2f}, {interval[1]:+.2f}]" if interval else "")

    return [
        (
            f"{found.first} minus {found.second}",
            f"On {found.trials:,} {found.kind} and genuine trials",
        ),
        ("Global EER", points(found.global_eer_points, found.global_eer_interval)),
        ("Per-writer EER", points(found.per_writer_eer_points, found.per_writer_eer_interval)),
    ]


def finding_table(rates: "FindingRates") -> list[tuple[str, str]]:
    shares = {
        "Precision": rates.precision_percent,
        "Recall": rates.recall_percent,
        "Average precision": rates.average_precision_percent,
    }
    counts = {"Pages": rates.pages, "Labelled signatures": rates.signatures, "Found": rates.found}
    rows = [(name, "-" if share is None else _percent(share)) for name, share in shares.items()]
    return rows + [(name, f"{count:,}") for name, count in counts.items()]


def notes(evaluation: Evaluation) -> list[str]:
    """What a reader needs to know to take the figures rightly."""
    lines = [
        f"Writers: {evaluation.writers:,}. Signatures: {evaluation.signatures:,}. "
        f"Unreadable files: {len(evaluation.unreadable):,}. "
        f"Failed enrolments: {len(evaluation.not_enrolled):,}.",
        "Brackets hold 95% intervals, from a bootstrap over writers.",
    ]
    if evaluation.draws > 1:
        lines.append(f"EERs are means over {evaluation.draws} draws with seed {evaluation.seed}.")
    if evaluation.fitted_on_corpus:
        lines.append(FITTED_NOTE)
    return lines


def left_out(evaluation: Evaluation) -> list[str]:
    """A line for each file or writer that the figures do not cover."""
    failures = dict.fromkeys(evaluation.not_enrolled)  # each draw may fail in the same way
    return [
        *(f"Could not read {each.name}: {each.cause}" for each in evaluation.unreadable),
        *(f"Could not enrol writer {each.name}: {each.cause}" for each in failures),
        *(f"Outside the corpus's layout: {name}" for name in evaluation.ignored),
    ]


def _column(rates: ErrorRates | None, forged: int, genuine: int) -> list[str]:
    figures = ["-"] * (len(_MEASURES) - 2)
    if rates is not None:
        figures = [
            _percent(rates.global_eer_percent, rates.global_eer_interval),
            _percent(rates.per_writer_eer_percent, rates.per_writer_eer_interval),
            _percent(rates.false_accept_percent),
            _percent(rates.false_reject_percent),
            _percent(rates.genuine_review_percent),
            _percent(rates.genuine_rejected_percent),
            _percent(rates.forged_review_percent),
            "-" if rates.cllr is None else f"{rates.cllr:.3f}",
            f"{rates.min_cllr:.3f}",
        ]
    return [*figures, f"{forged:,}", f"{genuine:,}"]


def _percent(value: float, interval: tuple[float, float] | None = None) -> str:
    return f"{value:.2f}%" + (f" [{interval[0]:.1f}, {interval[1]:.1f}]" if interval else "")
