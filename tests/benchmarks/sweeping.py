"""`pytest --aliasing` against the plain suite, on tests that NumPy ships."""

import os
import subprocess
import sys
import tempfile

SUITES = {
    "numpy.ma": ["numpy.ma.tests.test_extras", "numpy.ma.tests.test_old_ma"],
    "numpy.polynomial": ["numpy.polynomial"],
}


def cost(folder, *arguments):
    """Seconds of processor time, and the peak memory in the system's unit."""
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "gotchalab.aliasing.plugin",
        "--pyargs",
        *arguments,
    ]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    child = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def figures():
    with tempfile.TemporaryDirectory() as folder:
        for package, tests in SUITES.items():
            plain = min(cost(folder, *tests) for _ in range(2))
            swept = min(cost(folder, *tests, f"--aliasing={package}") for _ in range(2))
            ratios = f"{swept[0] / plain[0]:.2f}× the time, {swept[1] / plain[1]:.2f}× the memory"
            yield f"{package}, against {plain[0]:.1f} s (target 2×)", ratios
