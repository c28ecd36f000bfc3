"""Compiles the solver's inner modules where a C compiler exists. They also run as they are."""

from Cython.Build import cythonize
from setuptools import Extension, setup

COMPILED = ("board", "card_sets", "estimates", "general", "layouts", "search", "shortest")

extensions = cythonize(
    [
        Extension(f"seahaven_towers.solver.{name}", [f"service/seahaven_towers/solver/{name}.py"])
        for name in COMPILED
    ],
    build_dir="build",
    include_path=["service"],
    compiler_directives={
        "language_level": 3,
        "annotation_typing": False,  # The C types are in the .pxd files.
        "boundscheck": False,
        "wraparound": False,
        "initializedcheck": False,
        "cdivision": True,
    },
)
for extension in extensions:
    extension.optional = True  # Set here because `cythonize` does not pass it on.

setup(ext_modules=extensions)
