"""However a search is run, broken and resumed, it ends as an unbroken one in a single process does."""

import contextlib
import os
import subprocess
import sys
import time

import psutil
import pytest

from evolution import evolve, load_study, open_run
from evolution.store import RunFolderError, Store
from pybridge.studies import StudyError


def dying_objective(marker):
    """Kills the first worker that has scored a few rules. Being a closure, it travels as from a notebook."""
    calls = []

    def error(outcomes):
        calls.append(0)
        if len(calls) > 20 and not marker.exists():
            marker.touch()
            os._exit(9)
        return outcomes["miss"]

    return {"function": error, "goal": "minimize", "vectorized": True}


def test_two_workers_of_which_one_dies(planted, reference, results, tmp_path):
    study = planted.replace(objective=dying_objective(tmp_path / "died"))
    assert results(evolve(study, tmp_path / "run", seed=1, workers=2)) == results(reference)
    assert (tmp_path / "died").exists()


def test_a_dask_cluster_in_which_a_worker_dies(write_study, reference, results, tmp_path):
    distributed = pytest.importorskip("distributed")
    study = load_study(write_study()).replace(objective=dying_objective(tmp_path / "died"))

    def hide_the_study(progress):
        # The worker that replaces the dead one must get the files from the search.
        if "Searching" in progress.message:
            (study.folder / "model.nlogo").unlink()
        # It also takes part, and is not still starting when the cluster closes.
        if "finalists" in progress.message:
            cluster.wait_for_workers(2)

    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0",
        local_directory=tmp_path, silence_logs=50,
    ) as cluster:  # fmt: skip
        run = evolve(
            study, tmp_path / "run", seed=1, scheduler=cluster.scheduler_address, progress=hide_the_study
        )
    assert results(run) == results(reference) and (tmp_path / "died").exists()


def test_a_killed_search_resumes_and_can_be_read_meanwhile(write_study, reference, results, tmp_path):
    pause = tmp_path / "pause"
    fit = f"""import os, time
calls = []
def error(outcomes):
    calls.append(0)
    while len(calls) > 60 and os.path.exists({str(pause)!r}):
        time.sleep(0.05)
    return outcomes["miss"]
"""
    study, out = write_study(fit=fit), tmp_path / "run"
    pause.touch()
    command = [sys.executable, "-m", "pybridge_cli", "evolve", study, "--out", out, "--seed=1", "--workers=2"]
    (temporary := tmp_path / "temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(temporary)}
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment)
    try:
        deadline, leaders = time.monotonic() + 120, []
        while not leaders and time.monotonic() < deadline:
            time.sleep(0.1)
            with contextlib.suppress(RunFolderError):
                leaders = open_run(out).scores()
        assert leaders and not open_run(out).finished
        with pytest.raises(RunFolderError, match="Another search is running"):
            evolve(study, out, workers=1)
        workers = psutil.Process(process.pid).children()
    finally:
        process.kill()
        process.wait()
    pause.unlink()
    assert results(evolve(study, out, workers=1)) == results(reference)
    _, alive = psutil.wait_procs(workers, timeout=2)
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)
    assert not any(temporary.glob("pybridge-*"))


def test_a_full_disk_loses_nothing(planted, reference, results, tmp_path, monkeypatch):
    """SQLite's limit on pages gives the very error that a full disk does."""
    begin = Store.__init__

    def cramped(store, folder, write=False):
        begin(store, folder, write)
        store.select("PRAGMA max_page_count = 12")

    with monkeypatch.context() as patch:
        patch.setattr(Store, "__init__", cramped)
        with pytest.raises(RunFolderError, match="disk is full"):
            evolve(planted, tmp_path, seed=1, workers=1)
    assert 0 < len(open_run(tmp_path).rules) < 80
    assert results(evolve(planted, tmp_path, workers=1)) == results(reference)


@pytest.mark.parametrize("moment", [1, 20, 47, 80])
def test_an_interrupted_search_repeats_no_evaluation(planted, reference, results, tmp_path, moment):
    def interrupt(progress):
        if progress.rules == moment:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt, match="To resume"):
        evolve(planted, tmp_path, seed=1, workers=1, progress=interrupt)
    with Store(tmp_path) as store:
        before = store.select("SELECT * FROM evaluations")
    assert len(open_run(tmp_path).rules) == moment
    assert results(evolve(planted, tmp_path, workers=1)) == results(reference)
    with Store(tmp_path) as store:
        assert set(before) <= set(store.select("SELECT * FROM evaluations"))


def test_a_finished_search_goes_on_with_a_larger_budget(planted, reference, results, tmp_path):
    evolve(planted, tmp_path, seed=1, workers=1, generations=1)
    assert len(evolve(planted, tmp_path, workers=1).rules) == 40
    assert results(evolve(planted, tmp_path, workers=1, generations=3))[1:] == results(reference)[1:]


def test_a_smaller_budget_finishes_with_all_that_was_begun(planted, reference, results, tmp_path):
    def interrupt(progress):
        if progress.rules == 70:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evolve(planted, tmp_path, seed=1, workers=1, generations=1000, progress=interrupt)
    assert results(evolve(planted, tmp_path, workers=1, generations=0)) == results(reference)


def test_a_finished_search_starts_no_workers(planted, tmp_path, monkeypatch):
    first = evolve(planted, tmp_path, workers=1, rules=5).top()
    monkeypatch.delattr("evolution.workers.processes.Processes._start")
    said = []
    assert evolve(planted, tmp_path, workers=2, progress=said.append).top().equals(first)
    assert len(said) == 1 and "already finished: 5 rules" in said[0].message


def test_a_search_that_leaves_its_stored_course_is_refused(planted, results, tmp_path, monkeypatch):
    before = results(evolve(planted, tmp_path, seed=1, workers=1, generations=1))
    monkeypatch.setattr("evolution.search.FROM_FRONT", 0.9)
    with pytest.raises(RunFolderError, match="now leads to other rules"):
        evolve(planted, tmp_path, workers=1, generations=2)
    assert open_run(tmp_path).finished and results(open_run(tmp_path)) == before


def test_a_search_that_never_began_claims_no_folder(planted, tmp_path):
    with pytest.raises(StudyError):
        evolve(planted.replace(go="goo"), tmp_path, workers=1)
    (tmp_path / "study").mkdir()
    with pytest.raises(RunFolderError, match="would be overwritten"):
        evolve(planted, tmp_path, workers=1)


def test_a_run_resumes_from_its_own_copy_of_the_study(write_study, tmp_path):
    folder = write_study()
    (folder / "data.csv").write_text("1")
    evolve(load_study(folder).replace(files=["*.csv"]), tmp_path, workers=1, rules=5)
    assert len(evolve(open_run(tmp_path).study, tmp_path, workers=1, rules=7).rules) == 7


def test_a_changed_study_is_refused_with_the_reason(write_study, tmp_path):
    folder = write_study()
    evolve(folder, tmp_path, seed=1, workers=1, rules=5)
    for changes, reason in [
        ({"seed": 2}, "the seed was 1 and is now 2"),
        ({"population": 7}, "search.population was 20 and is now 7"),
        ({"parameters": {"blur": 0.2}}, "parameters.blur.value was 0.05 and is now 0.2"),
    ]:
        with pytest.raises(RunFolderError, match=reason):
            evolve(folder, tmp_path, workers=1, **changes)
    for name in ("model.nlogo", "fit.py"):
        (folder / name).write_text(f"\n{(folder / name).read_text()}")
        with pytest.raises(RunFolderError, match=f"{name} has changed"):
            evolve(folder, tmp_path, workers=1)


def test_an_objective_that_closes_over_other_data_is_refused(planted, tmp_path):
    def study(target):
        return planted.replace(objective=lambda run: run["miss"].iloc[0] - target, goal="minimize")

    evolve(study(0), tmp_path, workers=1, rules=5)
    with pytest.raises(RunFolderError, match="gives other results"):
        evolve(study(1), tmp_path, workers=1)
    with pytest.raises(RunFolderError, match="gives other results"):
        open_run(tmp_path, study(1).objective.function).resample(1, 2, workers=1)
    assert len(open_run(tmp_path, study(0).objective.function).resample(1, 2, workers=1)) == 4
