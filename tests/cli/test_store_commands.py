import csv
import json
import os

import pytest

import paraph


@pytest.fixture
def here(run, corpus_folder, tmp_path):
    """Runs commands in ann's folder, with the store in its default place under a new home."""
    environment = os.environ | {"PARAPH_STORE": "", "HOME": str(tmp_path), "XDG_DATA_HOME": ""}

    def command(line):
        return run(*line.split(), cwd=command.folder, env=environment)

    command.folder = corpus_folder / "ann"
    return command


def test_a_signers_life(here, corpus_folder, tmp_path):
    assert here("enroll ann genuine/1.json genuine/2.json genuine/3.json").returncode == 0
    assert [file.stat().st_mode & 0o777 for file in tmp_path.rglob("signers.db*")] == [0o600] * 2
    assert "--replace" in here("enroll ann genuine/4.json").stderr
    assert json.loads(here("enroll ann genuine/4.json --add --json").stdout)["references"] == 4
    assert here("verify ann genuine/6.json --report why.html").returncode == 0
    assert "What made the score" in (corpus_folder / "ann/why.html").read_text()
    both = here("verify ann genuine/6.json forged/1.json --json")
    assert (both.returncode, [each["accepted"] for each in json.loads(both.stdout)]) == (
        1,
        [True, False],
    )
    assert here("keys rotate").returncode == 0
    assert here("signers show ann").stdout.count("accepted") == 2
    for line in ("signers export all.jsonl", "signers delete ann"):
        assert here(line).returncode == 0
    assert here("verify ann genuine/6.json").stderr == "paraph: signer ann: is not enrolled\n"
    assert here("signers import all.jsonl").returncode == 0
    assert [each["id"] for each in json.loads(here("signers list --json").stdout)] == ["ann"]


def test_a_batch_writes_cells_that_stay_text(here, corpus_folder):
    here("enroll ann genuine/1.json genuine/2.json genuine/3.json")
    (corpus_folder / "ann/m.csv").write_text(
        "ann,genuine/6.json\n=1+1,genuine/6.json\nann,forged/1.json\n"
    )
    finished = here("verify --batch m.csv -o out.csv")
    assert (finished.returncode, finished.stderr) == (
        2,
        "accepted: 1, review: 0, rejected: 1, error: 1\n",
    )
    assert "would overwrite" in here("verify --batch m.csv -o m.csv").stderr
    assert "no such file" in here("verify --batch absent.csv -o out.csv").stderr
    rows = csv.DictReader((corpus_folder / "ann/out.csv").read_text().splitlines())
    assert [(row["signer"], row["outcome"]) for row in rows] == [
        ("ann", "accepted"),
        ("'=1+1", "error"),
        ("ann", "rejected"),
    ]


def test_convert_show_and_compare_on_a_scan(here, corpus_folder):
    assert here("convert genuine/6.json 6.png").returncode == 0
    assert "Pressure, from" in here("show genuine/6.json").stdout
    assert (
        json.loads(here("show 6.png --json -o ink.png --crop 0,0,900,300").stdout)["width"] == 900
    )
    assert paraph.read(corpus_folder / "ann/ink.png").pixels.min() < 50
    assert "would overwrite" in here("show 6.png -o 6.png").stderr
    assert "blank" in here("show 6.png --crop 0,0,900,30").stderr
    references = "genuine/1.json genuine/2.json genuine/3.json"
    assert "--shape-only" in here(f"compare 6.png {references}").stderr
    assert here(f"compare 6.png {references} --shape-only --report why.html").returncode == 0


def test_review_is_its_own_outcome_and_exits_1(here, corpus_folder):
    here("enroll ann genuine/1.json genuine/2.json genuine/3.json")
    (corpus_folder / "ann/m.csv").write_text("ann,genuine/6.json\n")
    single, batch = (
        here(f"verify {s} --threshold 9") for s in ("ann genuine/6.json", "--batch m.csv")
    )
    assert (single.returncode, single.stdout.split(":")[0]) == (1, "review")
    (row,) = csv.DictReader(batch.stdout.splitlines())
    assert (batch.returncode, row["outcome"], row["code"]) == (1, "review", "below_threshold")
    assert here("verify ann genuine/6.json --reject-below 9").stdout.startswith("rejected")


def test_an_error_offers_only_the_options_of_its_command(here):
    here("convert genuine/6.json 6.png")
    assert here("compare 6.png genuine/1.json").stderr.endswith("give --shape-only\n")
    here("enroll ann genuine/1.json")
    assert here("enroll ann genuine/2.json").stderr.endswith("give --add or --replace\n")


def test_learning_listing_and_undoing(here):
    here("enroll ann genuine/1.json genuine/2.json genuine/3.json")
    learned = here("learn ann genuine/4.json forged/1.json")
    assert (learned.stdout, "Reference 5 fits the others badly" in learned.stderr) == (
        "Learned. References of ann: 5.\n",
        True,
    )
    assert here("signers references ann").stdout.splitlines()[-1].split()[3:] == [
        "confirmed",
        "synthetic",
        "doubtful",
    ]
    assert here("signers remove ann 5").returncode == 0
    assert here("signers unlearn ann --since soon").returncode == 2
    assert (
        json.loads(here("signers unlearn ann --since 2020-01-01 --json").stdout)["references"] == 3
    )
    again = here("verify ann genuine/4.json")
    assert (again.returncode, "seen before" in again.stdout) == (0, True)


def test_reviewing_auditing_and_keys_in_a_tenant(here):
    here("enroll ann genuine/1.json genuine/2.json genuine/3.json --tenant acme")
    verified = here("verify ann genuine/6.json --threshold 9 --document d1 --json --tenant acme")
    case = json.loads(verified.stdout)["id"]
    assert [
        json.loads(here(f"review list --json{more}").stdout) != []
        for more in ("", " --tenant acme")
    ] == [False, True]
    assert here(f"review show {case} --report case.html --tenant acme").returncode == 0
    assert (here.folder / "case.html").stat().st_mode & 0o777 == 0o600
    assert "closed as genuine" in here(f"review decide {case} genuine --learn --tenant acme").stdout
    assert here("api-keys make shop --role verify --tenant acme").stdout.startswith("paraph_")
    assert "shop" in here("api-keys list --tenant acme").stdout
    assert here("api-keys revoke shop").returncode == 2
    logged = here("log --document d1 --json --tenant acme").stdout.splitlines()
    assert [json.loads(line)["event"] for line in logged] == ["decision", "verification"]
