"""Real processes, stopped and starved. Each must end with the files of an undisturbed run."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import psutil
import pytest

from tests.support import COMMAND, call, expression, files_in, invoke, write_config

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and limits")

SLOW_CGPFC = {"name": "cgpfc", "settings": {"population_size": 3000, "early_stop": False}}
N_TASKS = 18


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The config, and the files that one undisturbed worker makes of it."""
    folder = tmp_path_factory.mktemp("study")
    data = expression(n_genes=4000)
    config = write_config(
        folder, data, seeds=N_TASKS // 3, methods=["full", SLOW_CGPFC, "lfsairs2"]
    )
    invoke("evaluate", config, "--out", folder / "out", "--jobs", 1)
    return config, files_in(folder / "out")


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


def stored(out):
    return set(out.glob("store/*/[!.]*.json"))


@pytest.fixture
def start():
    """Starts a process in a session of its own, and leaves nothing of it behind."""

    def end(process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        process.stderr.close()

    with ExitStack() as cleanup:

        def start(*command):
            process = psutil.Popen(
                list(map(str, command)),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
                start_new_session=True,
            )
            cleanup.callback(end, process)
            return process

        yield start


def survivors(process):
    def in_session(other):
        with suppress(psutil.Error, OSError):
            return os.getsid(other.pid) == process.pid and other.status() != psutil.STATUS_ZOMBIE

    return list(filter(in_session, psutil.process_iter()))


def test_two_workers_and_two_runs_at_once_give_the_same_files(study, tmp_path, start):
    config, expected = study
    runs = [start(*COMMAND, "evaluate", config, "--out", tmp_path, "--jobs", 2) for _ in range(2)]
    messages = "".join(run.communicate()[1] for run in runs)
    assert [run.returncode for run in runs] == [0, 0], messages
    assert messages.count("tasks to do") == 1
    assert files_in(tmp_path) == expected


def test_signals_lose_nothing_and_leave_no_worker(study, tmp_path, start):
    config, expected = study
    arguments = ["evaluate", config, "--out", tmp_path, "--jobs", 2]
    for number, send in ((signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill), (9, os.kill)):
        before, run = stored(tmp_path), start(*COMMAND, *arguments)
        wait_until(lambda before=before: stored(tmp_path) > before)
        finished = {path: path.read_bytes() for path in stored(tmp_path)}
        send(run.pid, number)
        messages = run.communicate()[1]
        wait_until(lambda run=run: not survivors(run), 20)
        assert run.returncode == (-9 if number == 9 else 128 + number)
        assert "Traceback" not in messages
        assert finished == {path: path.read_bytes() for path in finished}
        assert not (tmp_path / "scores.csv").exists()
    call(*arguments)
    assert files_in(tmp_path) == expected


@pytest.mark.parametrize("seed", range(int(os.environ.get("CGPFC_TEST_KILLS", "2"))))
def test_a_signal_at_a_random_moment(study, tmp_path, start, seed):
    config, expected = study
    arguments, chance = ["evaluate", config, "--out", tmp_path], random.Random(seed)
    run, n_finished = start(*COMMAND, *arguments, "--jobs", 2), chance.randrange(-6, N_TASKS + 1)
    wait_until(lambda: len(stored(tmp_path)) >= n_finished)
    time.sleep(chance.uniform(0, 0.05 if n_finished > 0 else 4))
    with suppress(ProcessLookupError):
        send = chance.choice([os.kill, os.killpg])
        send(run.pid, chance.choice([signal.SIGINT, signal.SIGTERM, signal.SIGKILL]))
    run.communicate(timeout=60)
    wait_until(lambda: not survivors(run), 20)
    invoke(*arguments, "--jobs", 1)
    assert files_in(tmp_path) == expected


def test_a_killed_worker_costs_only_time(study, tmp_path, start):
    config, expected = study
    run = start(*COMMAND, "evaluate", config, "--out", tmp_path, "--jobs", 2)
    wait_until(lambda: stored(tmp_path))
    run.children()[-1].kill()
    messages = run.communicate()[1]
    assert run.returncode == 0, messages
    assert files_in(tmp_path) == expected


def test_a_task_that_always_kills_its_worker_is_named(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import os\nfrom sklearn.decomposition import PCA\nclass Fatal(PCA):\n"
        "    def fit(self, X, y): return os._exit(1) if len(X) == 26 else super().fit(X)\n"
    )
    config = write_config(tmp_path, seeds=1, methods=[{"estimator": "mine.py:Fatal"}])
    result = call("evaluate", config, "--out", out := tmp_path / "out", "--jobs", 2, status=1)
    assert "toy, seed 0, fold 0: its worker died" in result.stderr
    assert len(stored(out)) == 2


def test_writes_that_fail_half_way_as_on_a_full_disk(study, tmp_path):
    import resource

    config, expected = study
    invoke("cluster", config, "--out", tmp_path, "--jobs", 1)
    before = files_in(tmp_path)
    arguments = ["evaluate", config, "--out", tmp_path, "--jobs", 1]
    result = call(
        *arguments,
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
    )
    assert "Could not write" in result.stderr
    assert files_in(tmp_path) == before
    invoke(*arguments)
    assert files_in(tmp_path) == expected


@pytest.fixture
def cluster(tmp_path, start):
    """Starts a scheduler on loopback; gives its address, and a function that adds a worker."""
    pytest.importorskip("distributed")
    dask, contact = [sys.executable, "-m", "dask"], tmp_path / "contact.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    start(*dask, "scheduler", "--port", 0, "--scheduler-file", contact, *local)
    wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
    address = json.loads(contact.read_text())["address"]

    def add_worker(prelude="pass"):
        launch = [sys.executable, "-c", f"{prelude}; from dask.__main__ import main; main()"]
        worker = start(*launch, "worker", address, "--nthreads", 1, "--no-nanny", *local)
        next(line for line in worker.stderr if "Registered to" in line)
        return worker

    return address, add_worker


OTHER_NUMPY = "from cgpfc_cli.sources import versions; versions()['numpy'] = '0'"


def test_a_late_worker_takes_over_from_the_only_one_if_its_code_is_the_same(
    study, tmp_path, start, cluster
):
    (config, expected), out, (address, add_worker) = study, tmp_path / "out", cluster
    arguments = [*COMMAND, "evaluate", config, "--out", out, "--scheduler", address]
    for prelude, status in ((OTHER_NUMPY, 1), ("pass", 0)):
        first, n_before, run = add_worker(), len(stored(out)), start(*arguments)
        wait_until(lambda n=n_before, run=run: len(stored(out)) > n or run.poll() is not None)
        first.kill()
        assert len(stored(out)) < N_TASKS
        late = add_worker(prelude)
        messages = run.communicate(timeout=120)[1]
        late.kill()
        assert run.returncode == status, messages
        assert "Traceback" not in messages
        assert ("numpy 0" in messages) == bool(status)
    assert files_in(out) == expected


def test_dask_runs_a_users_file_and_gives_up_without_workers(tmp_path, cluster, monkeypatch):
    address, add_worker = cluster
    (tmp_path / "mine.py").write_text(
        "import os\nfrom sklearn.decomposition import PCA\n"
        "class Fatal(PCA):\n    def fit(self, X, y): os._exit(1)\n"
    )
    add_worker()
    monkeypatch.setattr("cgpfc_cli.experiment.dask_backend.DESERTED_SECONDS", 3)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for name, status in (("PCA", 0), ("Fatal", 1)):
        config = write_config(tmp_path, methods=[{"estimator": f"mine.py:{name}"}])
        options = ["--out", tmp_path / "out", "--scheduler", address]
        result = invoke("evaluate", config, *options, status=status)
    assert "all its workers" in result.stderr
