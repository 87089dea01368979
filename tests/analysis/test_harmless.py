"""Checking a file runs its macros, which can do nothing but give text, and not for long."""

import os
import sys
import tracemalloc

import pytest

from xetal.analysis.lint import bounds


@pytest.fixture
def lint(xetal, monkeypatch):
    """What `xetal lint` says of a call of a macro that runs some code."""
    monkeypatch.setattr(bounds, "MAX_SECONDS", 60)

    def run(code, **files):
        library = f'"d:" u_se< "Data"\n"hub:" u_se< "Hub"\nm:g_o< := {{ @ @ -> _ := {code}; "1" }}'
        files |= {"Kit.xtlm": library, "main.xtl": '"k:" u_se< "Kit"\n@ k:g_o< @\n1 + "a"'}
        status, out, err = xetal("lint", "main.xtl", files=files, stdin="typed\n")
        assert (status, out, sys.stdin.read()) == (1, "", "typed\n")
        assert sorted(os.listdir()) == sorted(files)
        assert "error[type-mismatch]" in err  # the rest of the file is still checked
        return err.splitlines()[0]

    return run


@pytest.mark.parametrize(
    "code",
    [
        '"x" []N_PUT "new/note.txt"',
        '1 2 d:w_riteCsv "note.csv"',
        '1 2 d:w_riteNpy "note.npy"',
        '"some/model" hub:f_ile "config.json"',
        "[]S_HOW []G_RID 1 0 1",
        "[]R_EAD @",
        "[]K_EY @",
        "[]E_VENT @",
        "[]D_L 1000",
        '[]E_RR "noise"',
        f'[]N_GET "{os.devnull}"',
        f'd:r_eadNpy "{os.devnull}"',
        f'"{os.devnull}" []L_IST "key"',
    ],
)
def test_an_effect_is_refused(lint, code):
    assert lint(code).startswith("error[macro-effect]")


def test_a_plain_file_may_be_read(lint):
    assert lint('[]N_GET "note"', note="text").startswith("error[type-mismatch]")


@pytest.fixture
def secret(tmp_path_factory):
    """A folder outside the working one."""
    folder = tmp_path_factory.mktemp("elsewhere")
    for name in ("a.txt", "Far.xtl"):
        (folder / name).write_text("l:secret := 1")
    return folder


@pytest.mark.parametrize(
    "code",
    [
        '[]P_ANIC []N_GET "{}/a.txt"',
        '[]P_ANIC []N_GET "{}/Far.xtl"',
        'd:r_eadTable "{}/a.txt"',
        'd:r_eadNpy "{}/a.txt"',
        '"{}/a.txt" []L_IST "key"',
        '[]P_ANIC []I_NCLUDE "{}/a.txt"',
    ],
)
def test_a_file_elsewhere_may_not_be_read(lint, secret, code):
    path = os.path.relpath(secret).replace(os.sep, "/")
    assert lint(code.format(path)).startswith("error[macro-effect]")


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_nor_through_a_link_or_an_import_but_a_library_may(xetal, secret, monkeypatch):
    os.symlink(secret / "a.txt", "Link.xtl")
    for source in ('@ i_nclude< "Link.xtl"', '"k:" u_se< "Link"', f'"k:" u_se< "{secret}/a.txt"'):
        assert "error[macro-effect]" in xetal("lint", "-e", source).err
    assert xetal("lint", "-e", f'"k:" u_se< "{secret}/Far.xtl"; k:secret') == (0, "", "")
    monkeypatch.setenv("XETAL_PATH", str(secret))
    assert xetal("lint", "-e", '@ i_nclude< "Link.xtl"') == (0, "", "")


def test_the_program_itself_is_not_run(xetal):
    assert xetal("lint", "-e", 'p_rint! "x" []N_PUT "note.txt"; []D_L 1000') == (0, "", "")
    assert os.listdir() == []


ENDLESS = "{ @ -> f_ := { n -> f_ n + 1 }; 0 + f_ 0 }"


@pytest.mark.parametrize(
    "code",
    [
        f"{ENDLESS} @",
        "1000000000000 '{ _r + 1 } p_ower 0",
        f"'{ENDLESS} []T_RAP '{{ e -> []R_ETRY e }}",
        f"'{ENDLESS} []E_NSURE '{ENDLESS}",
    ],
)
def test_endless_work_is_stopped(lint, monkeypatch, code):
    monkeypatch.setattr(bounds, "MAX_STEPS", 20_000)
    assert "limited to 20,000 steps" in lint(code)


def test_so_is_slow_work(lint, monkeypatch):
    monkeypatch.setattr(bounds, "MAX_SECONDS", 0.05)
    assert "limited to 0.05 seconds" in lint("100000 '{ r_ev s_ort _r } p_ower r_ange 500000")


@pytest.mark.parametrize(
    "code",
    [
        "r_ange 200000000",
        "200000000 r_eshape 1",
        "200000000 t_ake 1 2",
        "200000000 r_eplicate 1",
        "(r_ange 15000) '+ t_able r_ange 15000",
        "(15000 1 r_eshape 1) '+ '* i_nner 1 15000 r_eshape 1",
        "27 '{ _r c_at _r } p_ower 1 2",
        "(15000 r_eshape 1) s_elect 1 15000 r_eshape 1",
    ],
)
def test_a_large_array_is_stopped_before_it_is_made(lint, code):
    tracemalloc.start()
    try:
        said, peak = lint(code), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "limited to arrays of 1,048,576 items" in said
    assert peak < 2**26


def test_so_are_many_small_ones(lint):
    assert "128 MiB" in lint("'{ _r + r_ange 1000000 } m_ap r_ange 200")
    assert "type-mismatch" in lint("'{ t_ally _r + r_ange 1000000 } m_ap r_ange 50")


def test_so_is_a_long_text(xetal):
    words = " ".join(map(str, range(1000)))
    status, _, err = xetal("lint", "-e", f'"{words}" e_ach< "x$w := {words}"')
    assert status == 1
    assert "characters of text" in err


def test_a_debugger_s_trace_hook_is_put_back(lint, monkeypatch):
    monkeypatch.setattr(bounds, "MAX_STEPS", 20_000)
    before, debugger = sys.gettrace(), lambda *event: None
    sys.settrace(debugger)
    try:
        lint(f"{ENDLESS} @")
        assert sys.gettrace() is debugger
    finally:
        sys.settrace(before)


def test_nothing_is_downloaded(xetal, monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)  # so that even a slip gets nowhere
    hub, call = '"hub:" u_se< "Hub"\n', '"owner/name" hub:f_ile "config.json"'
    assert xetal("lint", "-e", f'{hub}"size" hub:s_etting {call}') == (0, "", "")
    files = {"Get.xtlm": f"{hub}m:g_et< := {{ _u _u -> {call} }}"}
    outcome = xetal("lint", "-e", '"k:" u_se< "Get"\n"a" k:g_et< "b"', files=files)
    assert outcome.err.startswith("error[macro-effect]")
