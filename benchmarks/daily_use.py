"""Pen signatures under edits, taps, drift and other devices, by models that left the corpus out.

It prints Markdown. Name parts as arguments to run only those.
"""

import sys
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from accuracy import headings, row
from held_out import TASK_1, TASK_2, TESTED, corpus, left_out

import paraph
from paraph._support.threads import thread_map
from paraph.simulation import edits
from paraph.simulation.accidents import MARKS, simple_mark, with_a_tap
from paraph.simulation.devices import as_in_browser


def percent(flags) -> str:
    return f"{100 * np.mean(flags):.1f}" if len(flags) else "-"


def over_writers(model, writers, trial) -> dict[str, list]:
    """Gathers the (label, flag) pairs of `trial(enrol, writers, number, random)` for each."""
    enrol = partial(paraph.enroll, method=model)

    def run(number):
        with suppress(paraph.EnrolmentError):
            return list(trial(enrol, writers, number, np.random.default_rng(number)))
        return []

    found = {}
    for label, flag in (pair for each in thread_map(run, range(len(writers))) for pair in each):
        found.setdefault(label, []).append(flag)
    return found


def table(title, columns, trial, cell=percent) -> None:
    found = [over_writers(*each, trial) for each in columns.values()]
    headings(title, *columns)
    for label in dict.fromkeys(label for each in found for label in each):
        row(label, *(cell(each.get(label, ())) for each in found))


def on_screen(writer, rate, random):
    kinds = (writer.genuine, writer.forged)
    genuine, forged = ([as_in_browser(s, random, rate) for s in kind] for kind in kinds)
    return replace(writer, genuine=genuine, forged=forged)


def copies(columns) -> None:
    def trial(enrol, writers, number, random):
        genuine = writers[number].genuine
        template = enrol(references := genuine[:5])
        for edit in (*edits.EDITS, edits.combined, edits.noised, edits.unevenly_retimed):
            for verdict in template.verdicts(edit(each, random) for each in references):
                yield edit.__name__.replace("_", " ").capitalize(), verdict.outcome != "rejected"
        for mix in (edits.spliced, edits.averaged):
            mixed = map(mix, references, references[1:])
            for verdict in template.verdicts(mixed):
                yield f"Two references {mix.__name__}", verdict.outcome != "rejected"
        for verdict in template.verdicts(genuine[5:]):
            yield "Second signings taken for copies", verdict.code == "copy"

    random, (model, writers) = np.random.default_rng(0), columns[TASK_1]
    screens = {
        f"Task 1 at {rate} Hz": (model, [on_screen(each, rate, random) for each in writers])
        for rate in (60, 30)
    }
    table("Not rejected", columns | screens, trial, lambda f: f"{sum(f)} of {len(f)}")


def taps(columns) -> None:
    def trial(enrol, writers, number, random):
        writer = writers[number]
        references, queries = writer.genuine[:5], writer.genuine[5:]
        before, after = (partial(with_a_tap, random=random, before=each) for each in (True, False))
        for label, enrolled, tried in (
            ("No tap", references, queries),
            ("Before each query", references, map(before, queries)),
            ("After each query", references, map(after, queries)),
            ("Before one reference", [before(references[0]), *references[1:]], queries),
            ("After each reference", map(after, references), queries),
        ):
            yield from ((label, each.accepted) for each in enrol(enrolled).verdicts(tried))

    table("Genuine accepted, %", columns, trial)


def marks(columns) -> None:
    model, people = columns[TASK_2][0], range(30)
    headings("Mark", "Enrolments refused", "Others accepted, % of the rest")
    for name in MARKS:
        refused, passed = 0, []
        for person in people:
            try:
                own = [simple_mark(name, person, number) for number in range(5)]
                template = paraph.enroll(own, method=model)
            except paraph.EnrolmentError:
                refused += 1
                continue
            others = (simple_mark(name, other, 5) for other in people if other != person)
            passed += [each.accepted for each in template.verdicts(others)]
        row(name.capitalize(), f"{refused} of {len(people)}", percent(passed))


def intruders(columns) -> None:
    def trial(enrol, writers, number, random):
        genuine, forged = writers[number].genuine, writers[number].forged

        def attempt(references):
            with suppress(paraph.EnrolmentError):
                return enrol(references)

        for count in (2, 3, 5):
            for start in range(0, len(genuine) - count + 1, count):
                yield "Honest enrolments refused", not attempt(genuine[start : start + count])
        for count in (1, 5):
            for stranger in (writers[number - step].genuine for step in range(1, 6)):
                template = attempt([*genuine[:count], stranger[0]])
                passes = template and template.verify(stranger[1]).accepted
                yield f"A stranger added to {count} is refused", not template
                yield f"A stranger added to {count} then passes", bool(passes)
        # In each corpus, neighbouring forgeries are mostly by one forger.
        for start in range(0, len(forged) - 3, 4):
            planted, *tried = forged[start : start + 4]
            for label, extra in (("alone", []), ("with one among the references", [planted])):
                template = attempt([*genuine[:5], *extra]) or enrol(genuine[:5])
                yield from (
                    (f"A forger passes {label}", v.accepted) for v in template.verdicts(tried)
                )

    table("%", columns, trial, lambda flags: f"{100 * np.mean(flags):.2f}")


def devices(columns) -> None:
    def trial(enrol, writers, number, random):
        pen = writers[number]
        screen, slow = (on_screen(pen, rate, random) for rate in (60, 30))
        both = [*pen.genuine[:3], *screen.genuine[3:6]]
        for label, references, writer in (
            ("Three by pen, a screen's query", pen.genuine[:3], screen),
            ("Three by pen, a pen's query", pen.genuine[:3], pen),
            ("Three of each, a pen's query", both, pen),
            ("Three of each, a screen's query", both, screen),
            ("Three at 30 Hz, a query at 30 Hz", slow.genuine[:3], slow),
        ):
            template = enrol(references)
            for kind, queries in (("genuine", writer.genuine[6:]), ("forged", writer.forged)):
                yield from ((label, (kind, each.outcome)) for each in template.verdicts(queries))

    def cell(found):
        counts, kinds = Counter(found), Counter(kind for kind, _ in found)
        wanted = (("genuine", "review"), ("genuine", "rejected"), ("forged", "accepted"))
        return " / ".join(f"{100 * counts[each] / kinds[each[0]]:.1f}" for each in wanted)

    table("Genuine in review / rejected / forgeries accepted, %", columns, trial, cell)


def learning(columns) -> None:
    headings("FAR / FRR, %", *columns)
    for protocol in ("first-5", "confirmed-5", "unconfirmed-5"):
        results = (
            paraph.evaluate(paraph.Corpus(name, writers), method=model, protocol=protocol).skilled
            for name, (model, writers) in columns.items()
        )
        row(
            protocol,
            *(f"{r.false_accept_percent:.1f} / {r.false_reject_percent:.1f}" for r in results),
        )


def persistence(columns) -> None:
    """Forgers submit all that would pass, and go on while that lets more pass."""
    headings("Forgeries accepted in the end, %", TASK_2, TASK_1)
    for label, learn_above in (("No learning", None), ("Learning from a score of 1", 1)):
        cells = []
        for model, writers in (columns[TASK_2], columns[TASK_1]):
            with (
                tempfile.TemporaryDirectory() as folder,
                paraph.Store(Path(folder) / "s.db", method=model, learn_above=learn_above) as store,
            ):
                cells.append(percent([f for each in writers for f in _worn_down(store, each)]))
        row(label, *cells)


def _worn_down(store, writer) -> list[bool]:
    store.enroll(writer.name, writer.genuine[:5])
    left = list(writer.forged)
    while passing := [e for e in left if store.explain(writer.name, e).verdict.accepted]:
        for each in passing:
            store.verify(writer.name, each)
            left.remove(each)
    return [each not in left for each in writer.forged]


if __name__ == "__main__":
    held_out = {name: (left_out(name), corpus(name).writers) for name in TESTED}
    for part in (copies, taps, marks, intruders, devices, learning, persistence):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part(held_out)
