"""Every trial of an evaluation as CSV, for measuring with other tools."""

import csv
import io

from paraph.evaluation.summary import Evaluation
from paraph.evaluation.trials import Trial


def scores_csv(evaluation: Evaluation) -> str:
    """The columns are draw, writer, kind, signature, score, threshold and accepted (1 or 0)."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(Trial._fields)
    table.writerows(
        (draw, _as_text(writer), kind, _as_text(signature), score, threshold, int(accepted))
        for draw, writer, kind, signature, score, threshold, accepted in evaluation.trials
    )
    return text.getvalue()


def _as_text(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, also after splitting at `;`."""
    pieces = name.split(";")
    return ";".join(f"'{p}" if p.lstrip().startswith(tuple("=+-@")) else p for p in pieces)
