"""Runs the Dockerfile's install steps without Docker, and its command's settings from Compose."""

import json
import os
import re
import shutil
import subprocess
import sys

import sqlalchemy as sa
import yaml

from paraph.store.keyring import new_key


def test_the_install_steps_give_a_service_that_reaches_postgresql(
    root, tmp_path, postgres, postgres_url
):
    steps = re.findall(r"^([A-Z]+) (.*)", (root / "Dockerfile").read_text(), re.MULTILINE)
    for step, words in steps:
        if step == "COPY":
            *sources, target = words.split()
            for source in (root / each for each in sources):
                (shutil.copytree if source.is_dir() else shutil.copy)(source, tmp_path / target)
        elif step == "RUN" and "venv" in words:  # the other step makes a folder of the image
            python = (
                words.replace("python", sys.executable, 1) if words.startswith("python") else words
            )
            subprocess.run(
                python,
                shell=True,
                cwd=tmp_path,
                check=True,
                env=os.environ | {"PIP_NO_COMPILE": "0"},
            )

    given = yaml.safe_load((root / "compose.yaml").read_text())["services"]["paraph"]["environment"]
    environment = {name: re.sub(r"\$\{.*\}", new_key(), value) for name, value in given.items()}
    environment["PARAPH_STORE"] += f" host={postgres} dbname={sa.make_url(postgres_url).database}"

    def call(program, *words):
        command = [tmp_path / "venv/bin" / program, *words]
        return subprocess.run(
            command, env=environment, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    call("python", "-c", "import paraph.service, pillow_heif; paraph.Store().vault.check()")
    assert call("paraph", "api-keys", "make", "shop", "--role=verify").startswith("paraph_")
    assert "Serve the HTTP API" in call(*json.loads(dict(steps)["CMD"]), "--help")
