"""Lending the package's compiled loops to a guest, so that no student waits for the compiler.

Numba reads a cache only where it may also write, which for a guest is its scratch folder.
"""

import contextlib
import hashlib
import shutil
import sys
from pathlib import Path

import tdref

SOURCES = [Path(tdref.__file__).parent / part for part in ("problems", "algorithms")]


def lend(scratch: Path) -> None:
    """Make `scratch`, which is NUMBA_CACHE_DIR, a copy of the cache if a loop is ever wanted."""

    def copy_on_import(event: str, arguments: tuple) -> None:
        if event == "import" and arguments[0] == "tdref.problems.compiling":
            for source in SOURCES:
                for file in source.glob("__pycache__/*.nb[ic]"):
                    shutil.copyfile(file, scratch / file.name)

    # Numba wants a subfolder with this name. A link keeps the files where the host measures them.
    for source in SOURCES:
        with contextlib.suppress(OSError):  # Windows may refuse links. Then the guest compiles.
            link = scratch / f"{source.name}_{hashlib.sha1(bytes(source)).hexdigest()}"
            link.symlink_to(".", target_is_directory=True)
    sys.addaudithook(copy_on_import)
