"""A reproduced experiment in words, beside the paper's figures."""

from paraph.evaluation.papers.hsmm import FOLDS, Figure, HsmmResult, Row
from paraph.evaluation.papers.kernel_fusion import KernelFusionResult
from paraph.methods.hsmm.frames import PAPER_FEATURES
from paraph.methods.kernel_fusion.metrics import METRICS

Table = list[tuple[str, ...]]

_SUBJECTS = {
    "equal": "all, at equal weights",
    "fusion": "all, by criterion (8)",
    "selective": "all, at the default selectivity",
    "pen": "paraph's own: the learned pen distance",
    "scan": "paraph's own: the learned scan distance",
    "learned": "paraph's own: all, with those two",
}


def kernel_fusion_tables(result: KernelFusionResult) -> dict[str, Table]:
    """Rows of text under a row of headings, by the table's title."""
    rows: Table = [
        ("Kernel", "Compares", "Errors %", "SD", "Paper", "First five", "Kept for", "Paper")
    ]
    for name, error in result.error_percent.items():
        rows.append(
            (
                name,
                _SUBJECTS.get(name) or _subject(name),
                f"{error:.2f}",
                f"{result.error_sd_percent[name]:.2f}",
                _number(result.paper_error_percent.get(name), 2),
                f"{result.first_five_error_percent[name]:.2f}",
                _number(result.kept_for_writers.get(name), 1),
                _number(result.paper_kept_for_writers.get(name), 0),
            )
        )
    title = (
        f"Table 2 on {result.corpus}: {result.writers} writers, {result.training_signatures} "
        f"training signatures each, {result.decisions:,} decisions; mean of {result.draws} draws"
    )
    return {title: rows}


def hsmm_tables(result: HsmmResult) -> dict[str, Table]:
    """Rows of text under a row of headings, by the table's title."""
    headings = ("Training", "Paper", "Test", "Paper")
    tables = {
        f"Table 1 on {result.corpus}: EER % as mean (SD) over {result.writers} writers, "
        f"from {result.repeats} cross-validations of {FOLDS} folds": [
            ("Feature", *headings),
            *((name, *_cells(row)) for name, row in result.features.items()),
            ("improved", *_cells(result.improved)),
        ]
    }
    if result.weightings:
        tables["Table 2: the features' probabilities, added by weight"] = [
            (*(name.capitalize() for name in PAPER_FEATURES), *headings),
            *(
                (*(f"{weight:g}" for weight in (row.weights or {}).values()), *_cells(row))
                for row in result.weightings
            ),
        ]
    return tables


def _subject(name: str) -> str:
    parts, penalty = METRICS[name]
    return f"{', '.join(parts)}; penalty {penalty:g}" if parts else "image"


def _number(value: float | None, decimals: int) -> str:
    return "-" if value is None else f"{value:.{decimals}f}"


def _cells(row: Row) -> list[str]:
    figures: list[Figure | None] = [row.training, row.paper_training, row.test, row.paper_test]
    return ["-" if each is None else f"{each.mean:.2f} ({each.sd:.2f})" for each in figures]
