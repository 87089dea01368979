"""Deep recursion endangers no other code. Each script has its own process, in case it crashes."""

import subprocess
import sys

import numpy as np
import pytest

import xetal

PRELUDE = """
import functools, json, threading, xetal
s = xetal.Session()
s.eval("u:d_own := { n -> n = 0 ? 0; 1 + u:d_own n - 1 }")
holds_itself = ["a"]
holds_itself.append(holds_itself)

def refused(action):
    try:
        action()
    except (xetal.XetalError, RecursionError, TypeError) as error:
        print("refused", getattr(error, "code", "stack-overflow"))
"""
SCRIPTS = {
    "a variable that holds itself": "refused(lambda: xetal.eval('x', x=holds_itself))",
    "an argument that holds itself": "refused(lambda: s['t_ally'](holds_itself))",
    "a result that holds itself": """
s.define("u:f_", "Int -> Box Char", lambda n: holds_itself)
refused(lambda: s.eval("u:f_ 1"))
""",
    "a defined function that recurses through C": """
endless = functools.cache(lambda n: endless(n + 1))
s.define("u:f_", "Int -> Int", endless)
refused(lambda: s.eval("u:f_ 1"))
""",
    "the two languages calling each other": """
s.define("u:f_", "Int -> Int", lambda n: again(n + 1))
again = s.eval("{ 1 + u:f_ _r }")
refused(lambda: again(0))
""",
    "the two calling each other, with recursion through C in between": """
far = functools.lru_cache(0)(lambda n: far(n - 1) if n else again(0))
s.define("u:f_", "Int -> Int", lambda n: far(300))
again = s.eval("{ 1 + u:f_ _r }")
refused(lambda: again(0))
""",
    "the two calling each other in a thread with a small stack": """
s.define("u:f_", "Int -> Int", lambda n: again(n + 1))
again = s.eval("{ 1 + u:f_ _r }")
threading.stack_size(2**20)
thread = threading.Thread(target=refused, args=[lambda: again(0)])
thread.start()
thread.join()
""",
    "an output stream that recurses through C": """
class Stream:
    write = functools.lru_cache(0)(lambda self, text: self.write(text))
refused(lambda: xetal.Session(output=Stream()).eval("p_rint! 1"))
""",
    "a standard stream that does": """
import contextlib
class Stream:
    write = functools.lru_cache(0)(lambda self, text: self.write(text))
with contextlib.redirect_stderr(Stream()):
    refused(lambda: s.eval('[]E_RR "a"'))
""",
    "another thread during a run": """
def meanwhile(n):
    thread = threading.Thread(target=refused, args=[lambda: json.loads("[" * 200_000)])
    thread.start()
    thread.join()
    return n
s.define("u:f_", "Int -> Int", meanwhile)
s.eval("u:f_ 1")
""",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_endless_recursion_in_python_is_an_exception_and_the_session_goes_on(name):
    script = f"{PRELUDE}{SCRIPTS[name]}\nprint(s.eval('u:d_own 200000'))"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (0, "refused stack-overflow\n200000\n"), ran.stderr


def usable_depth():
    try:
        return 1 + usable_depth()
    except RecursionError:
        return 0


def test_each_side_of_a_call_back_has_its_depth_and_the_host_keeps_its_own():
    session, before = xetal.Session(), usable_depth()
    down = session.eval("u:d_own := { n -> n = 0 ? 0; 1 + u:d_own n - 1 }; 'u:d_own")

    def nested(levels):
        return nested(levels - 1) if levels else down(200_000)

    session.define("u:n_ested", "Int -> Int", nested)
    session.eval("u:f_ := { n -> n = 0 ? u:n_ested 800; 1 + u:f_ n - 1 }")
    assert session.eval("u:f_ 200000") == 400_000
    assert usable_depth() == before


def test_the_two_languages_may_call_each_other_a_hundred_deep():
    session = xetal.Session()
    session.define("u:b_ack", "Int -> Int", lambda n: count(n))
    count = session.eval("{ n -> n = 0 ? 0; 1 + u:b_ack n - 1 }")
    assert count(100) == 100


def test_a_long_lambda_runs_on_an_array_large_enough_for_two_threads():
    steps = "".join(f"x{n + 1} := x{n}; " for n in range(240))
    source = "u:f_a := { 1 + _r }\n"
    for inner, outer in zip("abcde", "bcdef", strict=True):
        source += f"u:f_{outer} := {{ x0 -> {steps}u:f_{inner} x240 }}\n"
    assert (xetal.eval(source + "'u:f_f e_ach v", v=np.zeros(800_000)) == 1).all()
