import signal
import subprocess
import sys
import time
from contextlib import suppress

import optuna
import pytest
from slot_tasks import slot_tasks
from sqlalchemy import make_url

from askgate import Gate, InputError, Settings, StoreError, calibrate
from askgate.optimize.calibration.calibrating import _digest
from askgate.optimize.calibration.storage import opened

TASKS = slot_tasks(80, noise=0.1)


def states(url):
    with opened(url) as storage:
        return [trial.state.name for trial in storage.get_all_trials(storage.get_study_id_from_name("ours"))]


@pytest.fixture
def start(task_file, tmp_path):
    """Starts the command in a process of its own."""
    tasks, started = task_file(*TASKS), []

    def run(out, trials, url=None):
        shared = ["--storage", url, "--study", "ours"] if url else []
        command = ["calibrate", tasks, "--out", str(tmp_path / out), "--trials", str(trials), *shared]
        started.append(subprocess.Popen([sys.executable, "-m", "askgate", *command], stderr=subprocess.PIPE))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()
        process.stderr.close()


def test_trials_is_the_total_and_a_trial_left_running_is_finished(shared_store):
    shared = {"storage": shared_store, "study": "ours"}
    calibrate(Gate(), TASKS, trials=2, **shared)
    with opened(shared_store) as storage:
        storage.create_new_trial(storage.get_study_id_from_name("ours"))
    assert calibrate(Gate(), TASKS, trials=5, **shared) == calibrate(Gate(), TASKS, trials=5)
    assert states(shared_store) == ["COMPLETE"] * 5


@pytest.mark.parametrize("change", [{"tasks": TASKS[10:]}, {"cost_ratio": 9}, {"min_caught": 0.9}, {"seed": 1}])
def test_a_study_is_tied_to_its_tasks_and_objective(tmp_path, change):
    run = {"tasks": TASKS, "trials": 1, "storage": f"sqlite:///{tmp_path}/{{study}}.db", "study": "ours"}
    calibrate(Gate(), **run)
    with pytest.raises(InputError, match="another study name"):
        calibrate(Gate(), **run | change)


def test_a_study_resumes_in_the_middle_of_a_round(tmp_path):
    shared = {"storage": f"sqlite:///{tmp_path}/study.db", "study": "ours"}
    calibrate(Gate(), TASKS, trials=100, **shared)
    assert calibrate(Gate(), TASKS, trials=125, workers=2, **shared) == calibrate(Gate(), TASKS, trials=125)
    assert states(shared["storage"]) == ["COMPLETE"] * 125


def test_a_study_of_the_release_is_said_not_to_resume(tmp_path, caplog):
    url = f"sqlite:///{tmp_path}/study.db"
    calibrate(Gate(), TASKS, trials=1, storage=url)
    with opened(url) as storage:
        (ours,) = storage.get_all_studies()
        name = ours.study_name.replace("askgate-2-", "askgate-")
        optuna.delete_study(study_name=ours.study_name, storage=storage)
        optuna.create_study(study_name=name, storage=storage).set_user_attr("askgate.digest", "then")
    with pytest.raises(InputError, match=r"cannot be resumed.*another study name"):
        calibrate(Gate(), TASKS, trials=1, storage=url, study=name)
    assert calibrate(Gate(), TASKS, trials=1, storage=url) == calibrate(Gate(), TASKS, trials=1)
    assert "cannot be resumed" in caplog.text


def test_a_storage_that_cannot_be_used_says_so_without_its_password(tmp_path):
    (tmp_path / "notes.txt").write_text("This is not a database, though it is long enough to have a header. " * 3)
    urls = {
        f"postgresql://ana:hunter2@/db?host={tmp_path}": StoreError,
        "postgresql://ana:hun@hunter2@/db": InputError,
        "nosuchdb://ana:hunter2@/db": InputError,
        "ana:hunter2": InputError,
        f"sqlite:///{tmp_path}/absent/study.db": StoreError,
        f"sqlite:///{tmp_path}/notes.txt": StoreError,
    }
    for url, kind in urls.items():
        with pytest.raises(kind, match="The storage") as raised:
            calibrate(Gate(), TASKS, storage=url)
        assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("scheme", "module", "advice"),
    [
        ("mysql", "MySQLdb", "pip install mysqlclient"),
        ("postgresql", "psycopg", "pip install 'askgate[postgres]'"),
        ("mssql+pyodbc", "pyodbc", "install what SQLAlchemy's pyodbc dialect needs"),
    ],
)
def test_a_missing_driver_is_named(scheme, module, advice, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(StoreError) as raised:
        calibrate(Gate(), TASKS, storage=f"{scheme}:///studies")
    assert f"needs its driver: {advice}" in str(raised.value)


@pytest.mark.real
def test_a_study_runs_behind_a_transaction_pooler(pooled_url):
    for study in ("first", "second"):  # the second gets the session that the first used
        calibrate(Gate(), TASKS, storage=pooled_url, study=study, trials=8)
    assert calibrate(Gate(), TASKS, storage=pooled_url, study="first", trials=8) == calibrate(Gate(), TASKS, trials=8)


@pytest.mark.real
def test_two_processes_share_one_new_study(postgres_url, start, tmp_path):
    url = make_url(postgres_url).set(drivername="postgresql").render_as_string(hide_password=False)
    processes = [start("one.json", 50, url), start("two.json", 50, url), start("alone.json", 50)]
    assert [(process.communicate()[1], process.returncode) for process in processes] == [(b"", 0)] * 3
    assert states(url) in (["COMPLETE"] * 50, ["COMPLETE"] * 51)  # both may reach for the last one
    assert len({(tmp_path / name).read_bytes() for name in ("one.json", "two.json", "alone.json")}) == 1


@pytest.mark.real
def test_a_killed_run_resumes(postgres_url, start, tmp_path):
    killed = start("resumed.json", 50, postgres_url)
    while killed.poll() is None:
        with suppress(KeyError):  # no study yet
            if states(postgres_url).count("COMPLETE") >= 3:
                killed.kill()
        time.sleep(0.1)
    assert killed.returncode == -signal.SIGKILL
    assert 3 <= len(states(postgres_url)) < 50
    assert [start("resumed.json", 50, postgres_url).wait(), start("whole.json", 50).wait()] == [0, 0]
    assert states(postgres_url) == ["COMPLETE"] * 50
    assert (tmp_path / "resumed.json").read_bytes() == (tmp_path / "whole.json").read_bytes()


def test_a_study_begun_with_version_1_settings_keeps_its_digest():
    assert _digest([], Settings(), 2, None, 0) == "800c7823511cb68d69a669144dd732064487157a3753f03da7cdb816ad28d709"
    assert _digest([], Settings(accept_reversible=0.9), 2, None, 0) != _digest([], Settings(), 2, None, 0)
