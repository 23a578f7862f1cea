import csv
import json
import os
import re
import subprocess
import sys
import zipfile

import pytest

import paraph
from paraph import cli


@pytest.fixture
def known(corpus_folder):
    return [corpus_folder / f"ann/genuine/{number}.json" for number in range(1, 6)]


def test_demo(run):
    assert re.search(r"synthetic.*\nGenuine +accepted.*\nForgery +rejected", run("demo").stdout)
    shown = json.loads(run("demo", "--json", "--seed", 2).stdout)
    assert (shown["genuine"]["accepted"], shown["forgery"]["accepted"]) == (True, False)


@pytest.mark.parametrize(
    ("query", "status", "word"), [("genuine/6", 0, "accepted"), ("forged/1", 1, "rejected")]
)
def test_compare_gives_the_librarys_verdict(run, corpus_folder, known, query, status, word):
    path = corpus_folder / f"ann/{query}.json"
    plain, as_json = run("compare", path, *known), run("compare", "--json", path, *known)
    assert (plain.returncode, as_json.returncode, plain.stderr) == (status, status, "")
    assert plain.stdout.startswith(word)
    verdict = paraph.enroll(map(paraph.read, known)).verify(paraph.read(path))
    assert json.loads(as_json.stdout) == json.loads(json.dumps(vars(verdict)))


@pytest.mark.parametrize("method", ["dtw", "kernel-fusion", "hsmm"])
def test_the_demo_takes_every_method(run, method):
    assert re.search(
        r"Genuine +accepted.*\nForgery +rejected", run("demo", "--method", method).stdout
    )


def test_compare_trains_against_forgeries_and_others(run, corpus_folder, known):
    query, forged, other = (
        corpus_folder / f"{name}.json" for name in ("ann/genuine/6", "ann/forged/1", "bo/genuine/1")
    )
    words = ["compare", "--json", "--method=kernel-fusion", query, *known]
    assert "--forgery" in run(*words).stderr
    shown = json.loads(run(*words, "--forgery", forged, "--other", other).stdout)
    template = paraph.enroll(
        map(paraph.read, known),
        method="kernel-fusion",
        forgeries=[paraph.read(forged)],
        others=[paraph.read(other)],
    )
    assert shown["score"] == pytest.approx(template.verify(paraph.read(query)).score)


@pytest.mark.parametrize(
    ("paper", "field", "key"),
    [("hsmm", "test_eer_percent", "azimuth"), ("kernel-fusion", "error_percent", "K13")],
)
def test_reproduce_prints_the_same_figures_as_a_table_and_as_json(
    run, corpus_path, paper, field, key
):
    words = ["reproduce", paper, corpus_path("svc2004-sample"), "--draws=1"]
    figure = json.loads(run(*words, "--json").stdout)[field][key]
    table = run(*words).stdout
    assert re.search(rf"^{key} .* {figure:.2f} ", table, re.MULTILINE)
    assert "fitted on this corpus" in table


def test_compare_takes_a_device_and_a_threshold_or_a_rate(run, corpus_folder, known):
    def verdict(*options):
        query = corpus_folder / "ann/genuine/6.json"
        return json.loads(run("compare", "--json", query, *known, *options).stdout)

    assert "device" not in verdict("--device", "")["channels"]
    strict = verdict("--threshold", 9, "--device", "pad")
    assert (strict["accepted"], strict["threshold"], strict["channels"][-1]) == (False, 9, "device")
    expected = paraph.enroll(map(paraph.read, known), false_accept_rate=0.002).threshold
    assert verdict("--false-accept-rate", 0.002)["threshold"] == expected


def test_a_trained_model_serves_as_a_method(run, corpus_folder, known, tmp_path):
    assert run("train", corpus_folder, "--recalibrate", cwd=tmp_path).returncode == 0
    assert "model.npz: exists" in run("train", corpus_folder, cwd=tmp_path).stderr
    model = ["--method", tmp_path / "model.npz", "--json"]
    result = json.loads(run("evaluate", corpus_folder, *model).stdout)
    assert result["fitted_on_corpus"]
    assert result["skilled"]["cllr"] < paraph.evaluate(corpus_folder).skilled.cllr
    assert run("compare", corpus_folder / "ann/genuine/6.json", *known, *model).returncode == 0


def test_verifying_imports_nothing_heavy(run, known):
    finished = run("compare", *known, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "paraph.methods.learned.pen" in finished.stderr
    assert not re.search("torch|sklearn|scipy.optimize", finished.stderr)


def test_compare_on_real_files(run, corpus_path, tmp_path):
    with zipfile.ZipFile(corpus_path("svc2004-task2")) as archive:
        names = {name.rpartition("/")[2]: name for name in archive.namelist()}
        *known, own, other = (
            archive.extract(names[f"U{name}.TXT"], tmp_path)
            for name in ("2S1", "2S2", "2S3", "2S4", "2S5", "2S6", "1S1")
        )
    assert [run("compare", query, *known).returncode for query in (own, other)] == [0, 1]


def test_a_dot_is_rejected_as_a_query_and_an_error_as_a_reference(run, known, tmp_path):
    paraph.write(paraph.Trajectory([1], [1]), tmp_path / "dot.json")
    query = run("compare", "--json", "dot.json", *known, cwd=tmp_path)
    assert (query.returncode, json.loads(query.stdout)["accepted"]) == (1, False)
    reference = run("compare", *known, "dot.json", cwd=tmp_path)
    assert reference.returncode == 2
    assert reference.stderr == "paraph: dot.json: a dot is too simple to be a signature\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "bad.txt", "bad.txt"], "bad.txt, line 3: column 2 is NaN"),
        (["compare", "[red]\x1b[2J\n.txt", "x"], r"[red]\x1b[2J\n.txt: no such file or directory"),
        (["evaluate", "bad.txt"], "bad.txt: neither a folder nor a complete zip file"),
        (["evaluate", "bad.txt", "--scores", "bad.txt"], "bad.txt: would overwrite the corpus"),
        (["evaluate", ".", "--report", "no/r.html"], "no/r.html: its folder does not exist"),
        (["evaluate", ".", "--report=a", "--scores=a"], "a: would overwrite the other output"),
        (
            ["demo", "--method", "magic"],
            "unknown method 'magic'; choose from default, dtw, kernel-fusion, hsmm, "
            "or give a model's .npz file",
        ),
    ],
)
def test_an_error_is_one_line_and_exit_2(run, tmp_path, arguments, message):
    (tmp_path / "bad.txt").write_text("2\n1 2 0 0\n1 nan 10 1\n")
    finished = run(*arguments, cwd=tmp_path)
    assert (finished.returncode, finished.stdout, finished.stderr) == (
        2,
        "",
        f"paraph: {message}\n",
    )


def test_a_crash_does_not_pass_for_a_rejection(monkeypatch):
    monkeypatch.setattr(paraph, "read", lambda path: 1 / 0)
    monkeypatch.setattr(sys, "argv", ["paraph", "compare", "a", "b"])
    with pytest.raises(SystemExit, match="2"):
        cli.main()


def test_evaluate_writes_every_form(run, corpus_folder, tmp_path):
    (corpus_folder / "bo/forged/1.json").write_text("")
    files = ["--scores", tmp_path / "scores.csv", "--report", tmp_path / "report.html"]
    table, as_json = (
        run("evaluate", corpus_folder, *files),
        run("evaluate", corpus_folder, "--json"),
    )
    expected = paraph.evaluate(corpus_folder)
    assert (table.returncode, as_json.returncode) == (0, 0)
    assert json.loads(as_json.stdout) == json.loads(json.dumps(expected.to_dict()))
    assert re.search(rf"Global EER +{expected.skilled.global_eer_percent:.2f}% \[", table.stdout)
    assert "Unreadable files: 1." in table.stdout
    assert table.stderr == "Could not read bo/forged/1.json: line 1: the file is empty\n"
    rows = csv.DictReader((tmp_path / "scores.csv").read_text().splitlines())
    assert [float(row["score"]) for row in rows] == [trial.score for trial in expected.trials]
    assert "DET curves" in (tmp_path / "report.html").read_text()


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_beside_clean_json(corpus_folder):
    screen, terminal = os.openpty()
    finished = subprocess.run(
        [sys.executable, "-m", "paraph", "evaluate", corpus_folder, "--json"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        timeout=120,
    )
    os.close(terminal)
    shown = b""
    while b"100%" not in shown:  # reading past the end raises
        shown += os.read(screen, 65536)
    os.close(screen)
    assert json.loads(finished.stdout)["writers"] == 3


def test_help_does_not_wait_for_the_numerical_libraries(run):
    finished = run("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "compare" in finished.stdout
    assert "typer" in finished.stderr
    assert "numpy" not in finished.stderr
