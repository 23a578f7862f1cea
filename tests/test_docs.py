import re
import subprocess
import sys

import pytest

import paraph


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize(
    "page",
    [
        "README",
        "docs/library",
        "docs/evaluation",
        "docs/dtw",
        "docs/kernel-fusion",
        "docs/hsmm",
        "docs/default-method",
        "docs/training",
    ],
)
def test_python_examples_run(root, page):
    exec("\n".join(blocks(root / f"{page}.md", "python")), {})


def test_the_json_example_opens(root):
    assert (
        paraph.read(blocks(root / "docs/formats.md", "json")[0].encode()).device == "front-desk-pad"
    )


def test_example_scripts_run(root, tmp_path):
    for script in ("synthetic_corpus.py", "own_method.py"):
        words = [sys.executable, root / "examples" / script, tmp_path / "synthetic"]
        printed = subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout
    assert re.fullmatch(r"duration: EER [\d.]+%\ndtw: EER [\d.]+%\n", printed)
