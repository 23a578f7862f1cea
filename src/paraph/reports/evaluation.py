"""An evaluation as one HTML page that loads nothing and shows no signature."""

from collections import defaultdict
from statistics import median

from paraph.evaluation.differences import Difference
from paraph.evaluation.summary import Evaluation
from paraph.reports import charts, figures
from paraph.reports.rendering import render

_WORST_WRITERS = 10


def evaluation_page(evaluation: Evaluation, against: Difference | None = None) -> str:
    """The figures, the charts and the worst writers, and the difference from another method."""
    scores = defaultdict(list)
    for trial in evaluation.trials:
        scores[str(trial.kind)].append(trial.score)
    thresholds = [trial.threshold for trial in evaluation.trials]
    is_calibrated = evaluation.skilled is not None and evaluation.skilled.cllr is not None
    return render(
        "evaluation.html",
        title=figures.title(evaluation),
        table=figures.figure_table(evaluation),
        notes=figures.notes(evaluation),
        left_out=figures.left_out(evaluation),
        det=charts.det_chart(scores),
        histograms=charts.score_chart(scores, median(thresholds)),
        tippett=charts.tippett_chart(scores, median(thresholds)),
        calibration=charts.calibration_chart(scores, "skilled") if is_calibrated else None,
        difference=against and figures.difference_table(against),
        one_threshold=len(set(thresholds)) == 1,
        worst=[each for each in evaluation.by_writer[:_WORST_WRITERS] if any(each.badness)],
        worst_kind="skilled" if evaluation.skilled else "random",
        width=charts.WIDTH,
        height=charts.HEIGHT,
    )
