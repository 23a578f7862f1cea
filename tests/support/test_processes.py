"""Local processes, and a real Dask scheduler with two worker processes on loopback."""

import json
import os
import subprocess
import sys
import time

import pytest
from distributed import Client

import paraph
from paraph._support import processes
from paraph.evaluation import papers


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Gives the address and the workers. They run in a folder of their own, with no store."""
    folder = tmp_path_factory.mktemp("cluster")

    def start(role, *words):
        command = [
            sys.executable,
            "-m",
            f"distributed.cli.dask_{role}",
            "--host=127.0.0.1",
            "--no-dashboard",
        ]
        quiet = {"stderr": subprocess.DEVNULL, "env": os.environ | {"PARAPH_STORE": str(folder)}}
        words = [*words, "--dashboard-address=127.0.0.1:0", "--scheduler-file=address.json"]
        return subprocess.Popen([*command, *words], cwd=folder, **quiet)

    processes = [start("scheduler", "--port=0")]
    processes += [start("worker", "--nthreads=1", "--no-nanny") for _ in range(2)]
    try:
        with Client(scheduler_file=str(folder / "address.json"), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address

        def add_worker():
            processes.append(start("worker", "--nthreads=1", "--no-nanny"))

        yield address, processes, add_worker
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_local_processes_keep_the_order_and_pass_errors_on(monkeypatch):
    monkeypatch.setattr(processes, "_WORTH_STARTING", -1)
    numbers, pids = zip(
        *processes.spread(lambda n: (n, os.getpid()), range(30), workers=2), strict=True
    )
    assert (numbers, pids[0] == os.getpid(), pids[-1] == os.getpid()) == (
        tuple(range(30)),
        True,
        False,
    )
    with pytest.raises(paraph.FileError, match="absent: no such file"):
        list(processes.spread(lambda n: n == 9 and paraph.read("absent"), range(30), workers=2))


def test_local_processes_give_the_same_evaluation(monkeypatch, real_corpus):
    corpus = real_corpus("svc2004-sample")
    monkeypatch.setattr(processes, "_WORTH_STARTING", -1)
    assert paraph.evaluate(corpus, workers=2) == paraph.evaluate(corpus, workers=1)


def test_no_scheduler_is_an_error(monkeypatch):
    with pytest.raises(paraph.ClusterError, match="no Dask scheduler"):
        list(processes.spread(abs, [1], scheduler="nonsense://"))


def test_a_cluster_reproduces_the_papers_alike(cluster, real_corpus):
    corpus = paraph.Corpus("few", real_corpus("svc2004-sample").writers[:3])
    for reproduce, few in (
        (papers.reproduce_hsmm, {"repeats": 1}),
        (papers.reproduce_kernel_fusion, {"draws": 1}),
    ):
        assert reproduce(corpus, scheduler=cluster[0], **few) == reproduce(corpus, **few)


def test_a_cluster_verifies_a_batch_alike(cluster, run, corpus_folder, tmp_path):
    files = sorted(corpus_folder.glob("*/*/*.json")) * 5
    (tmp_path / "m.csv").write_text("".join(f"ann,{file}\n" for file in files))
    outputs = []
    for name, more in (("a.db", []), ("b.db", ["--scheduler", cluster[0]])):
        store = ["--store", tmp_path / name]
        run("enroll", "ann", *corpus_folder.glob("ann/genuine/[1-5].json"), *store)
        outputs.append(run("verify", "--batch", tmp_path / "m.csv", "--json", *store, *more).stdout)
    assert outputs[0] == outputs[1]
    assert [json.loads(line)["file"] for line in outputs[0].splitlines()] == list(map(str, files))


def test_a_cluster_evaluates_alike_when_all_workers_go_for_a_while(cluster, real_corpus):
    address, (_, *workers), add_worker = cluster

    def kill_all(stage, done, total):
        if done == 8:
            for each in workers:
                each.kill()
            time.sleep(1)
            add_worker()

    corpus = paraph.Corpus("half", real_corpus("svc2004-task1").writers[:20])
    assert paraph.evaluate(corpus, scheduler=address, progress=kill_all) == paraph.evaluate(corpus)
    assert all(each.poll() is not None for each in workers)
