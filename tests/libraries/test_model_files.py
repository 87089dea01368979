"""Checkpoints, named arrays, bytes and images, against the packages that own their formats."""

import gzip
import io
import json
import zipfile
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from bundled import Library, assert_same, normal
from PIL import Image
from safetensors.numpy import load_file, save_file

from xetal import XetalError
from xetal.libraries.data import unpacking

KINDS = ["npz", "safetensors"]
STORED = Path(__file__).with_name("checkpoints")
WEIGHTS = (
    "W := (o_\\ 2 3 r_eshape 0.1 * f_loat r_ange 6, -0.0,"
    " '{ n -> (n r_eshape 1 / 3, e_nclose e_xp 999 * n) } m_ap 0 2)"
)
ARRAYS = {
    "1": (0.1 * np.arange(1, 7)).reshape(2, 3).T,
    "2": -0.0,
    "3.1.1": [],
    "3.1.2.1": 1.0,
    "3.2.1": [1 / 3, 1 / 3],
    "3.2.2.1": np.inf,
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    library = Library("Data")
    library(f'"w:" u_se< "Weights"; {WEIGHTS}')
    return library


def refusal(run, code, **variables):
    with pytest.raises(XetalError) as caught:
        run(code, **variables)
    return f"{caught.value.code}: {caught.value.message}"


def written(kind, arrays):
    path = f"a.{kind}"
    np.savez_compressed(path, **arrays) if kind == "npz" else save_file(arrays, path)
    return path


def bits(arrays):
    return {name: (np.shape(it), np.asarray(it).tobytes()) for name, it in arrays.items()}


@pytest.mark.parametrize("kind", KINDS)
def test_a_checkpoint_opens_in_its_own_package(run, kind):
    assert run("W w:s_ave path", path=f"w.{kind}") == 11
    assert bits(dict(np.load("w.npz")) if kind == "npz" else load_file(f"w.{kind}")) == bits(ARRAYS)


@pytest.mark.parametrize("kind", KINDS)
def test_a_checkpoint_of_every_release_still_opens(run, kind):
    """These files were written by the releases that they are named for. Never make them again."""
    files = list(STORED.glob(f"*.{kind}"))
    assert files
    for file in files:
        found = run("w:f_lat ('{ _r + 7 } w:m_ap W) w:l_oad path", path=str(file))
        assert found.tobytes() == np.concatenate(list(map(np.ravel, ARRAYS.values()))).tobytes()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "weights, cause",
    [
        ("(0 0, (0, 0 0))", "array 2.2: the file has shape 3, and the weights have shape 2"),
        ("(0 0, (0, 0 0 0), 0)", "array 3: the file has nothing, and the weights have a scalar"),
        ("0 0", "array 2.1: the file has a scalar, and the weights have nothing"),
    ],
)
def test_a_checkpoint_that_differs_is_refused(run, kind, weights, cause):
    run("(1 2, (3, 4 5 6)) w:s_ave path", path=f"w.{kind}")
    assert refusal(run, f"{weights} w:l_oad path") == f"bad-data: w.{kind} differs at {cause}"


def test_a_checkpoint_s_name_says_its_format(run):
    assert refusal(run, 'W w:s_ave "w.pt"').startswith("domain")
    assert not Path("w.pt").exists()


@pytest.mark.parametrize("kind", KINDS)
def test_a_cut_or_changed_file_is_never_a_crash(run, kind):
    run("(1 2, 3) w:s_ave path", path=f"w.{kind}")
    whole = Path(f"w.{kind}").read_bytes()
    for at in range(0, len(whole), 3):
        Path(f"w.{kind}").write_bytes(whole[:at])
        assert run.refusal("(0 0, 0) w:l_oad path") == "bad-data"
        Path(f"w.{kind}").write_bytes(whole[:at] + bytes([whole[at] ^ 0xC1]) + whole[at + 1 :])
        try:
            found = run("w:f_lat (0 0, 0) w:l_oad path")
        except XetalError as error:
            assert error.code == "bad-data"
        else:  # only a zip archive has a checksum
            assert kind == "safetensors" or found.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    "kind, dtype",
    [(kind, dtype) for kind in KINDS for dtype in ["?", "u1", "i8", "f2", "f4"]]
    + [("safetensors", ml_dtypes.bfloat16)],
)
def test_arrays_and_their_cells_widen_exactly(run, kind, dtype):
    stored = abs(9 * normal(5, 3)).astype(dtype)
    wide = stored.astype(float)
    run("@", path=written(kind, {"a.b": stored, "v": stored[0]}))
    assert sorted(run("x:n_amesIn path")) == ["a.b", "v"]
    assert run('"a.b" x:s_hapeIn path').tolist() == [5, 3]
    assert_same(run('"a.b" x:r_eadArray path'), wide)
    assert_same(run('("a.b", 2 2 r_eshape 5 1 5 2) x:r_eadCells path'), wide[[[4, 0], [4, 1]]])
    assert_same(run('("a.b", r_ange 0) x:r_eadCells path'), wide[:0])
    assert run('("v", 3) x:r_eadCells path') == wide[0, 2]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "code, wanted",
    [
        ('"nothing" x:r_eadArray', "has no array nothing"),
        ('"big" x:r_eadArray', "item 2: 9007199254740993 is not exactly a Float"),
        ('"complex" x:r_eadArray', "bad-data: array complex"),
        ('("big", 3) x:r_eadCells', "index"),
        ('("big", 0) x:r_eadCells', "index"),
        ('("scalar", 1) x:r_eadCells', "rank"),
    ],
)
def test_a_bad_request_is_refused(run, kind, code, wanted):
    arrays = {"big": np.array([0, 2**53 + 1]), "complex": np.ones(1, "c8"), "scalar": np.ones(())}
    assert wanted in refusal(run, f"{code} path", path=written(kind, arrays))


def test_nothing_is_unpickled(run):
    path = written("npz", {"1": np.array([{}])})
    assert "pickled" in refusal(run, "(1 r_eshape 0) w:l_oad path", path=path)


def test_the_limit_is_checked_before_unpacking(run):
    header = {"descr": "<f8", "fortran_order": False, "shape": (2**20, 2**20)}
    with zipfile.ZipFile("a.npz", "w") as archive, archive.open("a.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, header)
    assert run('"a" x:s_hapeIn "a.npz"').tolist() == [2**20, 2**20]
    assert run.refusal('"a" x:r_eadArray "a.npz"') == "too-large"


def test_cells_are_read_from_an_array_past_the_limit(run):
    header = json.dumps({"a": {"dtype": "U8", "shape": [2**28, 2], "data_offsets": [0, 2**29]}})
    with open("a.safetensors", "wb") as file:  # most of it is a hole
        file.write(len(header).to_bytes(8, "little") + header.encode())
        file.seek(2**29 - 2, io.SEEK_CUR)
        file.write(b"AB")
    assert run.refusal('"a" x:r_eadArray "a.safetensors"') == "too-large"
    assert run('("a", 2 ^ 28) x:r_eadCells "a.safetensors"').tolist() == [65, 66]


@pytest.mark.parametrize("name, pack", [("a.bin", bytes), ("a.gz", gzip.compress)])
def test_bytes(run, monkeypatch, name, pack):
    monkeypatch.setattr(unpacking, "MAX_ITEMS", 256)
    Path(name).write_bytes(pack(bytes(range(256))))
    assert run("x:r_eadBytes path", path=name).tolist() == list(range(256))
    Path(name).write_bytes(pack(bytes(257)))
    assert run.refusal("x:r_eadBytes path") == "too-large"


@pytest.mark.parametrize("content", [b"plain", gzip.compress(b"some text", mtime=0)[:-3]])
def test_a_damaged_gz_file_is_refused(run, content):
    Path("a.gz").write_bytes(content)
    assert run.refusal('x:r_eadBytes "a.gz"') == "bad-data"


LEVELS = np.arange(0, 240, 10, np.uint8).reshape(2, 4, 3)


@pytest.mark.parametrize("levels", [LEVELS, LEVELS[..., 0]], ids=["colour", "grey"])
def test_an_image_is_pillow_s(run, levels):
    Image.fromarray(levels).save("a.png")
    found = run('x:r_eadImage "a.png"')
    assert_same(found, (levels.transpose(2, 0, 1) if levels.ndim == 3 else levels) / 255)
    assert run('x x:w_riteImage "b.BMP"', x=found) == levels.size
    assert np.asarray(Image.open("b.BMP")).tolist() == levels.tolist()


def test_an_image_is_read_as_a_viewer_shows_it(run):
    def read(image, **options):
        image.save("a.png", **options)
        return run('x:r_eadImage "a.png"')

    (exif := Image.Exif())[0x0112] = 6  # the camera was turned
    assert_same(
        read(Image.fromarray(LEVELS[..., 0]), exif=exif), np.rot90(LEVELS[..., 0], -1) / 255
    )
    assert_same(read(Image.fromarray(np.array([[13107, 65535]], np.uint16))), [[0.2, 1]])
    assert_same(read(Image.fromarray(np.array([[[0, 0], [51, 255]]], np.uint8))), [[1, 0.2]])
    assert_same(read(Image.fromarray(LEVELS).quantize()), LEVELS.transpose(2, 0, 1) / 255)


@pytest.mark.parametrize(
    "code, wanted",
    [
        ('x:r_eadImage "cut.png"', "bad-data"),
        ('x:r_eadImage "text.png"', "bad-data"),
        ('x:r_eadImage "huge.ppm"', "too-large"),
        ('(2 2 r_eshape 255) x:w_riteImage "a.png"', "domain"),
        ('(2 2 r_eshape s_in e_xp 999) x:w_riteImage "a.png"', "domain"),
        ('(2 2 r_eshape 1) x:w_riteImage "a.txt"', "domain"),
        ('(2 2 3 r_eshape 1) x:w_riteImage "a.png"', "shape-mismatch"),
    ],
)
def test_a_bad_image_is_refused(run, code, wanted):
    Image.fromarray(LEVELS).save(whole := io.BytesIO(), "PNG")
    Path("cut.png").write_bytes(whole.getvalue()[:55])
    Path("text.png").write_text("no image")
    Path("huge.ppm").write_text("P6 10000 10000 255\n")
    assert run.refusal(code) == wanted
