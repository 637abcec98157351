"""Builds every `.pyx` in the two packages; the metadata is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PACKAGES = ("cwembed", "treematch")
# Cython's memoryview support is compiled once, into this module: a copy in every kernel triples the build time.
SHARED = "cwembed._cython_shared"
SHARED_HEADERS = (Path("cwembed/simd"), Path("treematch/_base"))
CHECKED = os.environ.get("TREEMATCH_BOUNDSCHECK") == "1"
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    # Nothing inspects or pickles a kernel, and the code for either would be compiled into every one.
    "binding": False,
    "auto_pickle": False,
}
if sys.platform == "win32":
    FLAGS = ["/O2", "/std:c++17", "/utf-8"]
else:
    # Without errno, sqrt becomes one vector instruction; no result changes.
    # Python's own -fwrapv, and traps that nobody enables, would keep loops from being vectorised.
    FLAGS = ["-O3", "-std=c++17", "-fno-math-errno", "-fno-trapping-math", "-fno-wrapv"]
    FLAGS += ["-Wno-psabi", "-g1" if CHECKED else "-g0"]


def extension(source: Path) -> Extension:
    headers = [header for folder in (source.parent, *SHARED_HEADERS) for header in folder.glob("*.h")]
    return Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[".", source.parent.as_posix()],
        depends=[header.as_posix() for header in headers],
        extra_compile_args=FLAGS,
        language="c++",
    )


if __name__ == "__main__":
    sources = sorted(source for package in PACKAGES for source in Path(package).rglob("*.pyx"))
    setup(
        ext_modules=cythonize(
            [Extension(SHARED, []), *map(extension, sources)],
            shared_utility_qualified_name=SHARED,
            build_dir="build/checked" if CHECKED else "build/cython",
            compiler_directives=DIRECTIVES,
            nthreads=os.cpu_count(),
        ),
        options={"build_ext": {"parallel": os.cpu_count()}},
    )
