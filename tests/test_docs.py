import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import paraph

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def shell(script, folder, **environment):
    (folder / "examples").symlink_to(ROOT / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    words, environment = ["bash", "-ec", script], os.environ | {"PATH": path, **environment}
    return subprocess.run(
        words, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.stem
)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})


def test_the_command_lines_examples_run(tmp_path):
    (script,) = blocks(ROOT / "docs/command-line.md", "sh")
    assert shell(script, tmp_path).count("accepted: ") == 2


def test_the_app_tutorials_requests_run(service, tmp_path):
    script = blocks(ROOT / "docs/tutorial-app.md", "sh")[1].replace(
        "http://127.0.0.1:8000/", service["url"]
    )
    assert '"accepted":true' in shell(
        script, tmp_path, PARAPH_API_KEY=service["key"], no_proxy="127.0.0.1"
    )


def test_the_json_example_opens():
    assert (
        paraph.read(blocks(ROOT / "docs/formats.md", "json")[0].encode()).device == "front-desk-pad"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_example_of_a_method_runs(tmp_path):
    printed = shell(
        "python examples/synthetic_corpus.py s >&2; python examples/own_method.py s", tmp_path
    )
    assert re.fullmatch(r"duration: EER [\d.]+%\ndtw: EER [\d.]+%\n", printed)


def test_the_documents_tutorial_runs(tmp_path):
    (script,) = blocks(ROOT / "docs/tutorial-documents.md", "sh")
    assert "accepted: " in shell(script, tmp_path)
    rows = (tmp_path / "inbox/results.csv").read_text().splitlines()[1:]
    assert [row.split(",")[3] for row in rows] == ["accepted", "unsigned"]


def test_the_evaluation_tutorial_runs(tmp_path):
    (script,) = blocks(ROOT / "docs/tutorial-evaluation.md", "sh")
    assert "EER" in shell(script, tmp_path)
    assert "Tippett" in (tmp_path / "report.html").read_text()


def test_the_api_reference_has_every_public_name():
    listed = set(re.findall(r"::: paraph\.(\w+)", (ROOT / "docs/api.md").read_text()))
    assert {name for name in paraph.__all__ if not name.endswith("Error")} <= listed
