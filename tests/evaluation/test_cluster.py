"""Against a real Ray cluster of two nodes on loopback."""

import contextlib
import json
import socket
import tempfile
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from optimus.cli import main
from optimus.core.errors import InputError, ServiceError
from optimus.evaluation.config import Conditions
from optimus.evaluation.runner import evaluate
from optimus.evaluation.snapshot import Snapshot
from optimus.memory.memory import Memory
from optimus.memory.places import STARTER

LOOPBACK_ONLY = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # despite its name, this keeps Ray to loopback on any system
    "RAY_USAGE_STATS_ENABLED": "0",
}
LEARNING = {"learn": True, "without": ["experience"]}
QUICK_TO_MOURN = {
    "health_check_initial_delay_ms": 0,
    "health_check_period_ms": 500,
    "health_check_failure_threshold": 4,
}


@pytest.fixture(scope="module")
def ray_workers():
    """Ray reads its settings when it is first imported."""
    # Not under pytest's own folder, whose path is too long for a socket.
    with tempfile.TemporaryDirectory(prefix="ray") as folder, pytest.MonkeyPatch.context() as patch:
        for name, value in (LOOPBACK_ONLY | {"RAY_TMPDIR": folder}).items():
            patch.setenv(name, value)
        ray_constants = pytest.importorskip("ray._private.ray_constants", reason="Ray has no build for this Python")

        from optimus.evaluation.cluster import RayWorkers

        assert not ray_constants.ENABLE_RAY_CLUSTER, "Ray was imported before it could be kept to loopback"
        # Even with the dashboard and usage statistics off, this process would query cloud metadata services.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        yield RayWorkers


@pytest.fixture(scope="module")
def cluster(ray_workers, shared_stage):
    from ray.cluster_utils import Cluster

    cluster = Cluster(enable_token_auth=False)  # or it would write a token into the home folder
    try:
        cluster.add_node(num_cpus=1, include_dashboard=False, _system_config=QUICK_TO_MOURN)
        cluster.add_node(num_cpus=1)
        yield cluster
    finally:
        processes = [process for node in cluster.list_all_nodes() for process in processes_of(node)]
        cluster.shutdown()
        kill(processes)


def processes_of(node):
    roots = [psutil.Process(process.pid) for _, process in node.live_processes()]
    return [process for root in roots for process in (root, *root.children(recursive=True))]


def kill(processes):
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


def test_losing_a_node_changes_no_result(ray_workers, cluster, config, directory, reference, stage, outcomes, until):
    (node,) = cluster.worker_nodes
    stuck = config.trials()[:2]  # the third and fourth to be played
    for trial in stuck:
        stage.order(trial, "hang")

    def pull_the_plug():
        try:
            until(lambda: all(stage.starts(trial) for trial in stuck))  # so each node is in the midst of one
            kill(processes_of(node))
            cluster.remove_node(node, allow_graceful=False)
        finally:
            stage.end_hangs()

    with ray_workers(cluster.address) as workers, ThreadPoolExecutor(1) as background:
        assert workers.workers == 2
        plug = background.submit(pull_the_plug)
        report = evaluate(config, directory, workers)
        plug.result()
    assert report.unfinished == 0
    assert outcomes(directory) == outcomes(reference)
    assert [fault.key for fault in directory.faults()] in ([stuck[0].key], [stuck[1].key])
    assert len(stage.starts()) == 7


def test_the_command_plays_on_the_cluster(cluster, config, suite_path, directory, stage, capfd):
    options = ["--suite", suite_path, "--task", "stick", "--agent", config.conditions.agent, "--out", directory.path]
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["eval", *map(str, options), "--ray", cluster.address, "--json"])
    assert json.loads(capfd.readouterr().out)["ticks"] == 100


def test_a_node_needs_no_file_of_the_drivers(ray_workers, cluster, config, stage, tmp_path):
    Memory.empty().export(file := tmp_path / "memory")
    trial, snapshot = config.trials()[0], Snapshot.of(file)
    trial = trial.model_copy(update={"conditions": Conditions(**dict(trial.conditions) | LEARNING)})
    with ray_workers(cluster.address) as workers:
        played = workers.submit(trial, snapshot)
        file.unlink()
        assert Memory.from_bytes(played.result().lesson).stats().plans == 1


def test_a_node_with_another_build_plays_nothing(ray_workers, cluster, config, stage, monkeypatch):
    retrained = config.build.model_copy(update={"perception": "retrained"})
    monkeypatch.setattr("optimus.evaluation.cluster._build_here", lambda world: retrained)  # on the driver alone
    with ray_workers(cluster.address) as workers:
        assert "another build" in workers.submit(config.trials()[0], Snapshot.of(STARTER)).result().error
    assert stage.starts() == []


def test_an_address_where_nothing_listens_is_a_failed_service(ray_workers):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(ServiceError, match=f"Cannot join the Ray cluster at {address}"), ray_workers(address):
            pass


@pytest.mark.parametrize("address", ["", "local", "127.0.0.1", "127.0.0.1:port", "[::1", ":6379"])
def test_a_malformed_address_is_bad_input(ray_workers, address):
    with pytest.raises(InputError, match="HOST:PORT"), ray_workers(address):
        pass
