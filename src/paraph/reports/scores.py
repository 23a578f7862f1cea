"""Every trial of an evaluation as CSV, for measuring with other tools."""

import csv
import io

from paraph._support.spreadsheets import as_cell
from paraph.evaluation.summary import Evaluation
from paraph.evaluation.trials import Trial


def scores_csv(evaluation: Evaluation) -> str:
    """A column for each field of a trial, with `accepted` as 1 or 0."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(Trial._fields)
    table.writerows(map(_cell, trial) for trial in evaluation.trials)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    return as_cell(value) if isinstance(value, str) else value
