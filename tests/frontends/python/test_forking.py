"""A child that is forked while another thread runs X_eTaL. Each script has its own process."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")

PRELUDE = """
import gc, os, signal, sys, threading, xetal

def in_a_child(check):
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    signal.alarm(20)
    os._exit(0 if check() else 1)
"""
LOOPING = """
session, done = xetal.Session(), threading.Event()
session.eval("a! := 0; b! := 0")

def work():
    source = "u:f_ := { x -> x < 2 ? x; 2 * x }; '+ r_/ 'u:f_ e_ach r_ange 40"
    return xetal.eval(source) == 1639 and session.eval("a! := a! + 1; b! := b! + 1; a! = b!")

def loop():
    while not done.is_set():
        work()

work()
sys.setswitchinterval(1e-4)
threading.Thread(target=loop).start()
print(all(in_a_child(work) == 0 for _ in range(40)))
done.set()
"""
PAUSED = """
session, inside, forked = xetal.Session(), threading.Event(), threading.Event()
settings = gc.get_threshold(), sys.getrecursionlimit()
session.define("u:w_ait", "Int -> Bool", lambda n: inside.set() or forked.wait())
session.eval("n! := 1")
thread = threading.Thread(target=session.eval, args=["n! := 2; half := u:w_ait n!"])
thread.start()
inside.wait()
status = in_a_child(
    lambda: (session["n!"], "half" in session) == (1, False)
    and (gc.get_threshold(), sys.getrecursionlimit()) == settings
)
forked.set()
thread.join()
print(status == 0 and session["n!"] == 2)
"""
FROM_INSIDE = """
session = xetal.Session()
session.define("u:f_ork", "Int -> Int", lambda n: in_a_child(lambda: session["n!"] == n))
print(session.eval("n! := 1; n! := 2; 0 = u:f_ork n!"))
"""


@pytest.mark.parametrize("script", [LOOPING, PAUSED, FROM_INSIDE], ids=["loop", "pause", "inside"])
def test_the_child_goes_on(script):
    ran = subprocess.run([sys.executable, "-c", PRELUDE + script], capture_output=True, text=True)
    assert ran.stdout == "True\n", ran.stderr
