"""Finding and verifying on documents that the networks have not seen, as Markdown.

Name parts as arguments to run only those.
"""

import io
import sys
from collections import Counter, defaultdict
from functools import partial

import numpy as np
from accuracy import headings, row
from held_out_scans import CEDAR, SSBI, corpus, left_out
from paperwork import FORMS, PAGES, clean
from PIL import Image

import paraph
from paraph._support.threads import thread_map
from paraph.evaluation.archive import open_archive
from paraph.evaluation.coco import label_files, labelled_pages
from paraph.evaluation.finding import measure
from paraph.training.pages.split import split_pages

# The rules around the networks were developed on CEDAR's first ten writers.
_DEVELOPED_ON = 10
_GENUINE, _FORGED, _STRANGERS = 10, 6, 2


def kept_pages(archive):
    (labels,) = label_files(archive)
    return split_pages(labelled_pages(archive, labels))[1]


def finding() -> None:
    headings("Set", "Pages", "Signatures", "Precision", "Recall", "Average precision")
    for name in ("tobacco800-part", "rf100-part"):
        with open_archive(PAGES / f"{name}.zip") as archive:
            r = measure(name, archive, kept_pages(archive))
        shares = (r.precision_percent, r.recall_percent, r.average_precision_percent)
        row(name, r.pages, r.signatures, *(f"{share:.1f}" for share in shares))


def outcomes(model, writers, forms, number) -> Counter:
    """For one writer: (form, trial, outcome), with references on clean paper or on that form."""
    writer, counts, random = writers[number], Counter(), np.random.default_rng(number)
    strangers = [writers[number - n].genuine[0] for n in range(1, _STRANGERS + 1)]

    def count(label, trial, template, queries):
        found = template.verdicts(queries) if template else [None] * len(queries)
        counts.update((label, trial, each.outcome if each else "refused") for each in found)

    def enrolled(form):
        try:
            return paraph.enroll([form(each, random) for each in writer.genuine[:5]], method=model)
        except paraph.EnrolmentError:
            return None

    plain = enrolled(clean)
    for label, form in forms.items():
        genuine = [form(each, random) for each in writer.genuine[5 : 5 + _GENUINE]]
        count(label, "genuine", plain, genuine)
        alike = enrolled(form)
        count(label, "same form", alike, genuine)
        count(label, "forged", alike, [form(each, random) for each in writer.forged[:_FORGED]])
        count(label, "stranger", alike, [form(each, random) for each in strangers])
        counts[label, "unsigned", "found" if paraph.find(form(None, random)) else "none"] += 1
    return counts


def form_table(name, model, writers, forms=FORMS) -> None:
    counts = sum(
        thread_map(partial(outcomes, model, writers, forms), range(len(writers))), Counter()
    )

    def percent(label, trial, outcome):
        total = sum(n for key, n in counts.items() if key[:2] == (label, trial))
        return f"{100 * counts[label, trial, outcome] / total:.1f}"

    columns = [("genuine", "accepted"), ("genuine", "rejected"), ("same form", "refused")]
    columns += [(trial, "accepted") for trial in ("same form", "forged", "stranger")]
    columns += [("unsigned", "found")]
    headings(name, *(f"{trial}: {outcome}" for trial, outcome in columns))
    for label in forms:
        row(label, *(percent(label, *column) for column in columns))


def forms() -> None:
    form_table("CEDAR", left_out(CEDAR), corpus(CEDAR).writers[_DEVELOPED_ON:])
    form_table("SSBI", left_out(SSBI), corpus(SSBI).writers)


def letters() -> None:
    """Each kept signer is enrolled from three labelled boxes, in up to three ways."""
    counts, signed = Counter(), defaultdict(list)
    with open_archive(PAGES / "tobacco800-part.zip") as archive:
        for page in kept_pages(archive):
            data = archive.content(page.path)
            whole = paraph.read(data)
            for label, box in zip(page.labels, page.boxes, strict=True):
                if signer := label.get("attributes", {}).get("signer"):
                    crop = box.clip(0, Image.open(io.BytesIO(data)).size * 2).tolist()
                    signed[signer].append((paraph.read(data, crop=crop), whole))
    for signer, own in signed.items():
        strangers = [pairs[0] for other, pairs in signed.items() if other != signer]
        for start in range(0, len(own) - 2, 3) if len(own) > 3 else ():
            try:
                template = paraph.enroll(box for box, _ in own[start : start + 3])
            except paraph.EnrolmentError:
                counts["refused"] += 1
                continue
            counts["enrolled"] += 1
            for kind, pairs in (
                ("genuine", own[:start] + own[start + 3 :]),
                ("stranger", strangers),
            ):
                for verdicts in map(template.verdicts, pairs):
                    is_copy = any(each.code == "copy" for each in verdicts)
                    counts["copies" if is_copy else kind] += 1
                    if not is_copy:
                        counts.update((kind, n, each.outcome) for n, each in enumerate(verdicts))
    headings("Tobacco800", "Genuine accepted", "Genuine rejected", "Strangers accepted")
    cells = (("genuine", "accepted"), ("genuine", "rejected"), ("stranger", "accepted"))
    for n, label in enumerate(("From the labelled box", "From the whole page")):
        row(
            label,
            *(f"{100 * counts[kind, n, outcome] / counts[kind]:.1f}" for kind, outcome in cells),
        )
    print({name: count for name, count in counts.items() if isinstance(name, str)})


if __name__ == "__main__":
    for part in (finding, letters, forms):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
