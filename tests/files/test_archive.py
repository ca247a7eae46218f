import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from nntool import NNToolError
from nntool.files import archive, disk
from nntool.language.values import cell, class_of, normalise, shape_of
from nntool.library.containers import same
from tests.support import Bench

EVERY_KIND = """
x = [1.5 -2; 1e-300 Inf]; one = 3; yes = true; mask = [true false]; none = zeros(0,3);
word = 'però'; rows = ['ab';'cd']; quoted = "q"; file = 1; allow_pickle = 2;
c = {1 'a'; [] {x}}; steps = {[1;2] [3;4]}; s.a.b = c; k = 2; f = @(v) k*v; g = @sin;
net = newlin([0 1],1,[0 2],0.01); net.trainParam.epochs = Inf; net.trainParam.goal = 0.1;
net = train(net,{1 2 3},{1 2 3},{0 1}); bare = linearlayer; bare.biasConnect = 0;
nntool.networks.d = newlind([1 2 4],[77 4 5]); nntool.targets.x = 1:3; rand;
"""


@pytest.fixture
def saved(bench, tmp_path):
    bench.ok(EVERY_KIND)
    bench.save(tmp_path / "work.npz")
    return tmp_path / "work.npz"


def test_every_kind_of_value_comes_back(bench, saved, tmp_path):
    again = Bench(tmp_path)
    again.open(saved)
    for name, value in bench.state.variables.items():
        assert (class_of(again[name]), shape_of(again[name])) == (class_of(value), shape_of(value))
        assert name in "fg" or same(again[name], value), name
    assert same(again.state.manager, bench.state.manager)
    assert list(again.state.history) == list(bench.state.history)
    assert again.value("[f(4) g(0) rand]").tolist() == [[8, 0, bench.value("rand")]]
    assert np.array_equal(again["net"].lesson.record.perf, bench["net"].lesson.record.perf)


SHAPES = st.tuples(st.integers(0, 3), st.integers(0, 3))
MATRICES = arrays.arrays(st.sampled_from([np.float64, np.bool_]), SHAPES, elements=None).map(
    lambda array: normalise(np.nan_to_num(array))
)
VALUES = st.recursive(
    MATRICES | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3).map(cell)
        | st.dictionaries(st.sampled_from(["a", "B", "key"]), inner)
    ),
    max_leaves=8,
)


@given(VALUES)
def test_what_is_written_is_read(tmp_path_factory, value):
    path = tmp_path_factory.getbasetemp() / "any.npz"
    archive.write_archive(path, archive.Archive("export", {"v": value}), lambda value: None)
    assert same(archive.read_archive(path, None).values["v"], value)


def test_plain_numpy_reads_the_documented_keys(bench, saved):
    with np.load(saved, allow_pickle=False) as plain:
        assert all(plain[key].dtype != object for key in plain)
        assert plain["one"].tolist() == [[3]]
        assert np.array_equal(plain["x"], bench["x"])
        assert np.array_equal(plain["net.IW_1_1"], bench["net"].net.IW[0])
        assert plain["nntool.networks.d.b_1"].shape == (1, 1)
        assert plain["nntool.targets.x"].tolist() == [[1, 2, 3]]
        assert json.loads(plain["__manifest__"].item())["version"] == 1


def test_an_exported_network_does_not_carry_its_data(bench, saved, tmp_path):
    bench.export(tmp_path / "d.npz", ["d"])
    with np.load(tmp_path / "d.npz") as plain:
        assert sorted(plain) == ["__manifest__", "d.IW_1_1", "d.b_1", "d.initial", "d.ranges"]


def test_damage_gives_a_message_and_leaves_the_open_work(bench, saved, tmp_path):
    whole, random, before = saved.read_bytes(), np.random.default_rng(0), bench.state
    refused = 0
    for place in random.integers(len(whole), size=60):
        flipped = whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1 :]
        for content in whole[:place], flipped:
            (tmp_path / "bad.npz").write_bytes(content)
            other = Bench(tmp_path)
            empty = other.state
            try:
                other.open(tmp_path / "bad.npz")
            except NNToolError as error:
                refused += "bad.npz" in str(error)
                assert other.state is empty
            else:  # the byte was one that no reader looks at
                assert other.state.variables.keys() == before.variables.keys()
                assert same(other["net"], before.variables["net"])
    assert refused > 100


def rewritten(path, change):
    with np.load(path) as plain:
        content = dict(plain)
    manifest = json.loads(content["__manifest__"].item())
    change(manifest, content)
    content["__manifest__"] = np.array(json.dumps(manifest).encode())
    with zipfile.ZipFile(path, "w") as bundle:
        for key, array in content.items():
            with bundle.open(f"{key}.npy", "w") as member:
                np.save(member, array)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest, _: manifest.update(version=2), "newer NNTool Lab"),
        (lambda _, content: content.update({"net.b_1": np.ones((2, 2))}), "does not fit"),
        (lambda _, content: content.update(x=np.array([[{}]])), "damaged"),
        (lambda _, content: content.pop("x"), "damaged"),
        (lambda manifest, _: manifest["values"]["f"]["settings"].update(text="rand"), "damaged"),
        (lambda manifest, _: manifest["details"].update(history=[3]), "damaged"),
    ],
)
def test_edited_files_are_refused(bench, saved, change, cause):
    rewritten(saved, change)
    before = bench.state
    with pytest.raises(NNToolError, match=cause):
        bench.open(saved)
    assert bench.state is before


def test_an_oversized_file_is_refused_unread(bench, tmp_path, monkeypatch):
    np.savez_compressed(tmp_path / "big.npz", zeros=np.zeros(10_000))
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 5000)
    with pytest.raises(NNToolError, match="would unpack"):
        bench.open(tmp_path / "big.npz")


def test_another_programs_file(bench, tmp_path):
    content = {
        "my data": np.arange(3, dtype=">i2"),
        "end": np.float32(2),
        "cube": np.ones((2, 2, 2)),
    }
    np.savez(tmp_path / "plain.npz", pickled=np.array([{}]), **content)
    notes = bench.open(tmp_path / "plain.npz")
    assert (bench["my_data"].tolist(), bench["xend"]) == ([[0, 1, 2]], 2)
    assert [note.split()[0] for note in notes] == ["cube", "pickled"]
    assert bench.path is None


def test_a_failed_save_keeps_the_old_file(bench, saved, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    whole = saved.read_bytes()
    monkeypatch.setattr(disk.os, "fsync", full)
    bench.ok("x = 1;")
    with pytest.raises(NNToolError, match="No space left"):
        bench.save(saved)
    assert saved.read_bytes() == whole
    assert [path.name for path in saved.parent.iterdir()] == ["work.npz"]
    assert bench.has_unsaved_work


def test_the_save_command_does_not_destroy_saved_work(bench, saved):
    whole = saved.read_bytes()
    assert "holds saved work" in bench.fails("save work x")
    assert saved.read_bytes() == whole
    bench.ok("save mine x; save mine one; clear; load mine")
    assert bench.state.variables == {"one": 3}
