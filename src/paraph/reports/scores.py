"""Every trial of an evaluation as CSV, for measuring with other tools."""

import csv
import io

from paraph.evaluation.summary import Evaluation
from paraph.evaluation.trials import Trial
from paraph.formats.columns import as_cell


def scores_csv(evaluation: Evaluation) -> str:
    """The columns are draw, writer, kind, signature, score, threshold and accepted (1 or 0)."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(Trial._fields)
    table.writerows(
        (draw, as_cell(writer), kind, as_cell(signature), score, threshold, int(accepted))
        for draw, writer, kind, signature, score, threshold, accepted in evaluation.trials
    )
    return text.getvalue()
