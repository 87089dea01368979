"""Threads that share a session take turns."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from xetal import Session, XetalError


def test_a_failing_input_does_not_undo_another_thread_s_binding():
    session, started, bound = Session(), threading.Event(), threading.Event()

    def pause(number):
        started.set()
        bound.wait(0.2)  # long enough for the other thread to bind, if it is let in
        return number

    def bind():
        started.wait()
        seen = "half" in session
        session["kept"] = 1
        bound.set()
        return seen

    session.define("u:p_ause", "Int -> Int", pause)
    with ThreadPoolExecutor() as pool:
        saw_half = pool.submit(bind)
        with pytest.raises(XetalError, match="division-by-zero"):
            session.eval("half := 0; 1 d_iv u:p_ause half")
    assert not saw_half.result()
    assert session["kept"] == 1


def test_calls_from_many_threads_all_count():
    session = Session()
    session.eval("n! := 0; u:a_dd := { n! := n! + _r }")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(session["u:a_dd"], range(400)))
    assert session["n!"] == sum(range(400))
