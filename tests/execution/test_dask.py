import os
import signal

import numpy as np
import pytest

from treematch import cluster, mine, score_pairs
from treematch.execution import running
from treematch.jobs import scoring
from treematch.paraphrase.judge import Judge

distributed = pytest.importorskip("distributed", reason="needs the dask extra")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            local_directory=str(tmp_path_factory.mktemp("dask")),
        ) as local,
        distributed.Client(local) as connection,
    ):
        yield connection


def plugins(client):
    return [name for name in client.cluster.scheduler.worker_plugins if name.startswith("treematch")]


def test_python_calls_give_the_same(client, example_pairs):
    texts = [text for pair in example_pairs for text in pair]
    assert np.array_equal(mine(texts, client=client), mine(texts))
    assert np.array_equal(cluster(texts, client=client), cluster(texts))
    assert np.array_equal(score_pairs(example_pairs, client=client), score_pairs(example_pairs))
    with pytest.raises(ValueError, match="pair 1"):
        score_pairs([("a", "b"), ("a", " ")], client=client)
    assert not plugins(client)


def test_work_in_flight_is_bounded(client):
    items = iter(range(1000))
    with running(Judge(), 1, client) as run:
        assert next(run(lambda _, item: item, items)) == 0
    assert next(items) <= 8


def test_a_malformed_address_is_refused(run):
    run("score", "pairs.csv", "--scheduler", "tcp://127.0.0.1:port", fails="cannot reach a Dask scheduler")


def test_mine_on_a_scheduler(run, client):
    arguments = "mine", "headlines.tsv", "--accept", "partial"
    assert run(*arguments, "--scheduler", client.scheduler.address).stdout == run(*arguments).stdout


def test_own_model_and_a_worker_killed_midway(run, folder, long_file, client, monkeypatch):
    run("train", "pairs.csv", "-o", "model")
    expected = run("score", long_file, "--model", "model").stdout
    victims = list(client.run(os.getpid).values())[:1]
    printed, print_bytes = [], scoring.print_bytes

    def kill_after_a_block(data):
        printed.append(data)
        if len(printed) == 2:
            os.kill(victims.pop(), signal.SIGKILL)
            (folder / "model").unlink()  # the worker that replaces it cannot be reading the file
        print_bytes(data)

    monkeypatch.setattr(scoring, "print_bytes", kill_after_a_block)
    assert run("score", long_file, "--model", "model", "--scheduler", client.scheduler.address).stdout == expected
    assert not victims and len(printed) > 9
