#!/usr/bin/env python3
"""Set capdex up in .venv, if that is still to do, and run it. Needs only Python 3.11 or newer.

usage: python3 scripts/run.py demo            any capdex command, with its arguments
       python3 scripts/run.py test [ARGS]     the tests; ARGS go to pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
MISSING_DEPENDENCY = 3


def set_up(extras: str) -> None:
    """Install the project, unless the same pyproject.toml has been installed with these extras."""
    wanted, stamp = (ROOT / "pyproject.toml").read_bytes(), ENVIRONMENT / f"installed{extras}.toml"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing capdex and its libraries into {ENVIRONMENT} ...", file=sys.stderr, flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.run([*pip, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit(MISSING_DEPENDENCY)
    stamp.write_bytes(wanted)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python meets first
        sys.exit(f"capdex needs Python 3.11 or newer, and this is {sys.version.split()[0]}")
    arguments = sys.argv[1:] or ["--help"]
    if arguments[0] == "test":
        set_up("[dev]")
        os.chdir(ROOT)
        command = [str(PROGRAMS / "pytest"), "-n", "auto", *arguments[1:]]
    else:
        set_up("")
        command = [str(PROGRAMS / "capdex"), *arguments]
    if os.name == "nt":  # its exec does not wait
        sys.exit(subprocess.run(command).returncode)
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
