"""A runtime that is missing, too old or not TensorFlow is a tr::Error that says what to do."""

import unittest

from probe_case import PROBE_WITHOUT_RUNTIME, RUN, RUNTIME, STAND_INS, ProbeCase

OLD = STAND_INS / "libold_tensorflow.so"
OTHER = STAND_INS / "libnot_tensorflow.so"


class UnusableTest(ProbeCase):
    def assert_not_found(self, outcome, *parts):
        how_to_get_one = ["To get one", "make build", "TENRILL_LIBTENSORFLOW", "configure"]
        self.assert_error(outcome, "not_found", "2.15 or later", *parts, *how_to_get_one)

    def test_with_none_anywhere_every_place_is_listed(self):
        program = self.copy(PROBE_WITHOUT_RUNTIME, "bin/probe")
        (outcome,) = self.probe(RUN, program=program, CONDA_PREFIX=self.folder / "conda")
        self.assert_not_found(
            outcome,
            "beside the installed library",
            f"{self.folder}/lib/tenrill/runtime): not there",
            "where the build found it (the build had none, or this is a package)",
            f"in the conda prefix ({self.folder}/conda): not there",
            "on the system (libtensorflow.so.2)",
            "in a Python package",
        )

    def test_a_mistyped_setting_does_not_fall_back_on_the_builds_runtime(self):
        path = self.folder / "libtensorflw.so"
        (outcome,) = self.probe(RUN, TENRILL_LIBTENSORFLOW=path)
        self.assert_not_found(outcome, f"set by TENRILL_LIBTENSORFLOW ({path}): not there")
        _, outcome = self.probe(f"library={path}", RUN, TENRILL_LIBTENSORFLOW=RUNTIME)
        self.assert_not_found(outcome, f"set by configure() ({path}): not there")

    def test_an_old_one_is_named_with_its_version(self):
        (outcome,) = self.probe(RUN, TENRILL_LIBTENSORFLOW=OLD)
        self.assert_not_found(outcome, OLD, "TensorFlow 2.9.1, which is too old")

    def test_another_library_is_not_tensorflow(self):
        (outcome,) = self.probe(RUN, TENRILL_LIBTENSORFLOW=OTHER)
        self.assert_not_found(outcome, OTHER, "not TensorFlow's C library")

    def test_a_file_that_is_no_library_gets_the_loaders_reason(self):
        (outcome,) = self.probe(RUN, TENRILL_LIBTENSORFLOW=__file__)
        self.assert_not_found(outcome, __file__, "invalid ELF header")

    def test_a_runtime_without_its_dependencies_names_one(self):
        library = self.copy(RUNTIME, "libtensorflow.so.2")
        (outcome,) = self.probe(RUN, TENRILL_LIBTENSORFLOW=library)
        self.assert_not_found(outcome, "libtensorflow_framework.so.2: cannot open")

    def test_the_program_can_name_another_and_try_again(self):
        for first in (self.folder / "missing", __file__, OTHER):
            with self.subTest(first):
                _, failure, _, outcome = self.probe(
                    f"library={first}", RUN, f"library={RUNTIME}", RUN
                )
                self.assert_not_found(failure, first)
                self.assert_ran(outcome, "set by configure()")

    def search_from_conda(self):
        """Searches the folder as a conda prefix, and then a Python package that would do."""
        library = self.link_runtime("tensorflow")
        variables = {"CONDA_PREFIX": self.folder, "PYTHONPATH": self.folder}
        return *self.probe(RUN, program=PROBE_WITHOUT_RUNTIME, **variables), library

    def test_the_search_passes_one_whose_file_name_is_too_old(self):
        old = self.copy(OLD, "lib/libtensorflow.so.2.9.1")
        old.with_name("libtensorflow.so.2").symlink_to(old.name)
        outcome, library = self.search_from_conda()
        self.assert_ran(outcome, "in a Python package", library)

    def test_the_search_passes_one_that_does_not_open(self):
        self.copy(__file__, "lib/libtensorflow.so.2")
        outcome, library = self.search_from_conda()
        self.assert_ran(outcome, "in a Python package", library)

    def test_the_search_ends_at_an_old_one_that_it_had_to_load(self):
        old = self.copy(OLD, "lib/libtensorflow.so.2")
        outcome, _ = self.search_from_conda()
        self.assert_not_found(outcome, old, "too old", "no further")


if __name__ == "__main__":
    unittest.main()
