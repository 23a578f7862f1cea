import csv
import json
import os
import subprocess
import sys

import pytest

import paraph


@pytest.fixture
def here(run, root, tmp_path):
    subprocess.run([sys.executable, root / "examples/synthetic_documents.py", tmp_path], check=True)
    return lambda line: run(*line.split(), cwd=tmp_path, env=os.environ | {"PARAPH_STORE": "s.db"})


def test_find_writes_cut_outs_and_boxed_pages(here, tmp_path):
    found = json.loads(here("find contract.pdf unsigned.png --output found/ --json").stdout)
    assert [(each["file"], each["page"]) for each in found] == [("contract.pdf", 2)] * 2
    assert sorted(file.name for file in (tmp_path / "found").iterdir()) == [
        "contract-page2-signature1.png",
        "contract-page2-signature2.png",
        "contract-page2.png",
    ]
    assert all(len(paraph.find(tmp_path / each["image"])) == 1 for each in found)
    assert here("find unsigned.png").stdout == "No signature was found.\n"


def test_a_card_is_enrolled_and_a_contract_verified(here, tmp_path):
    refused = here("enroll ann specimen-card.png")
    assert (refused.returncode, refused.stderr.endswith("--crop or --page or --all\n")) == (2, True)
    assert "References: 3" in here("enroll ann specimen-card.png --all").stdout
    verified = here("verify ann contract.pdf --report why.html")
    assert (verified.returncode, "page 2 at" in verified.stdout) == (0, True)
    assert "on page 2" in (tmp_path / "why.html").read_text()
    assert here("verify ann unsigned.png").returncode == 2

    (tmp_path / "m.csv").write_text(
        "signer,file,document\nann,contract.pdf,7\nann,unsigned.png,8\n"
    )
    batch = here("verify --batch m.csv")
    rows = [
        (r["document"], r["outcome"], r["page"]) for r in csv.DictReader(batch.stdout.splitlines())
    ]
    assert (batch.returncode, rows) == (1, [("7", "accepted", "2"), ("8", "unsigned", "")])
