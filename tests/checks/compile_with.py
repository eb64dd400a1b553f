"""Compiles the library and its tests with another compiler, without generating code.

Usage: compile_with.py COMPILER COMPILE_COMMANDS
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = re.compile(
    rf"{re.escape(str(ROOT))}/(runtime|tests/(cuda|generated|library|memory|support|unloading))/"
)


def compile_entry(compiler: str, entry: dict[str, str]) -> bool:
    # A compiler with its own sysroot would not find the system's GoogleTest.
    options = ["-fsyntax-only", "-Werror", "-idirafter", "/usr/include"]
    command = [compiler, *shlex.split(entry["command"])[1:], *options]
    return subprocess.run(command, cwd=entry["directory"], check=False).returncode == 0


def main(compiler: str, database: str) -> int:
    entries = [e for e in json.loads(Path(database).read_text()) if SOURCES.match(e["file"])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = sum(pool.map(lambda entry: compile_entry(compiler, entry), entries))
    print(f"{passed} of {len(entries)} files compile with {compiler}.")
    return 0 if entries and passed == len(entries) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
