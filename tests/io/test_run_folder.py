import pytest

from solver.core.errors import BadInput
from solver.io.run_folder import RunKind

KIND = RunKind("job", "job", 2, ("result-*.csv", "parts/*"))


def test_resuming_removes_only_the_runs_own_unfinished_files(tmp_path):
    with KIND.create(tmp_path):
        KIND.write_state(tmp_path, {"done": 1})
    (tmp_path / "parts").mkdir()
    stale = [".job.json.0a1b2c3d.part", ".result-1.csv.0a1b2c3d.part", "parts/.a.0a1b2c3d.part"]
    kept = ["result-1.csv", "film.part", ".notes.txt.0a1b2c3d.part"]
    for name in stale + kept:
        (tmp_path / name).touch()
    with KIND.resume(tmp_path), KIND.reading(tmp_path, dict) as state:
        assert state == {"format": 2, "done": 1}
    assert [name for name in stale + kept if (tmp_path / name).exists()] == kept


def test_a_folder_has_one_writer_and_is_never_overwritten(tmp_path):
    with KIND.create(tmp_path):
        KIND.write_state(tmp_path, {})
        with pytest.raises(BadInput, match="under way"), KIND.resume(tmp_path):
            pass
    with pytest.raises(BadInput, match="already holds a job"), KIND.create(tmp_path):
        pass
    (tmp_path / "job.json").rename(tmp_path / "result-1.csv")
    with pytest.raises(BadInput, match="would be overwritten"), KIND.create(tmp_path):
        pass
    with pytest.raises(BadInput, match="holds no job"), KIND.resume(tmp_path):
        pass
