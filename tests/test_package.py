"""The public names, the direction of imports, and installs away from the checkout."""

import ast
import os
import shutil
import subprocess
import sys

import pytest

import paraph

LAYERS = ["errors", "limits", "_support", "signature", "formats", "dtw", "ink", "scans"]
LAYERS += ["simulation", "verification", "methods", "evaluation", "training", "reports", "store"]
LAYERS += ["service", "cli"]


def test_every_public_name_exists():
    assert all(hasattr(paraph, name) and name in dir(paraph) for name in paraph.__all__)
    assert not hasattr(paraph, "enrol")


def test_imports_run_one_way(root):
    for file in (root / "src/paraph").rglob("*.py"):
        layer = file.relative_to(root / "src/paraph").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text())):
            module = node.module if isinstance(node, ast.ImportFrom) else ""
            if module.startswith("paraph.") and not layer.startswith("__"):
                assert LAYERS.index(module.split(".")[1]) <= LAYERS.index(layer), (file, module)


def call(*words, **options):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_demo_runs_from_an_install_where_nothing_is_writable(root, tmp_path, route):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(root / "src", source / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(root / name, source)
    if route == "wheel":
        call(sys.executable, "-m", "build", "--no-isolation", source)
        (package,) = (source / "dist").glob("*.whl")
    else:
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-C", source]
        for step in (["init", "-q"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Source"]):
            call(*git, *step)
        package = f"git+{source.as_uri()}"
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    call(sys.executable, "-m", "pip", "install", *offline, "--target", site, package)

    # Root ignores permissions, so a plain file stands wherever a cache folder would go.
    for folder in [file.parent for file in (site / "paraph").rglob("__init__.py")]:
        (folder / "__pycache__").touch()
    home = tmp_path / "home"
    home.touch()
    options = {"env": {"PATH": os.defpath, "PYTHONPATH": site, "HOME": home}, "cwd": tmp_path}
    assert str(site) in call(sys.executable, "-c", "import paraph; print(paraph)", **options)
    if route == "wheel":  # compiling is slow, and the same by either route
        demo = call(site / "bin" / "paraph", "demo", "--method=dtw", **options)
        assert "Genuine  accepted" in demo
    assert not list(tmp_path.glob("site/**/*.nbi"))
    call(sys.executable, "-c", "import paraph; paraph.Store('s.db')", **options)
    assert "Signer" in call(site / "bin" / "paraph", "signers", "list", "--store=s.db", **options)
    for asset in (
        "reports/evaluation.html",
        "service/page/sign/sign.js",
        "methods/learned/pen/weights.npz",
        "methods/learned/scan/weights.npz",
        "scans/weights/finder.onnx",
        "scans/weights/lifter.onnx",
    ):
        assert (site / "paraph" / asset).exists()
