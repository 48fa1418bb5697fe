# A thin front to CMakePresets.json. See docs/install.md.

JOBS ?= $(shell nproc)
export JOBS
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(JOBS)
export CTEST_PARALLEL_LEVEL ?= $(JOBS)

# A build/ that plain CMake made for another generator has to start over.
FRESH = $(if $(wildcard build/Makefile),$(if $(wildcard build/build.ninja),,--fresh))

.PHONY: build demo examples package dotnet-pack docs test test-ownership test-includes \
  test-threads test-full fuzz soak bench lint format clean
# The targets share build/.
.NOTPARALLEL:

build:
	@scripts/install-packages.sh build
	cmake --preset default $(FRESH)
	cmake --build --preset default

demo: build
	@scripts/install-packages.sh demo
	cmake --build --preset demo
	build/bin/train build/demo-model
	build/bin/classify build/demo-model examples/demo/samples.npz

examples: build
	@scripts/install-packages.sh demo
	cmake --build build --target examples

package: build
	@scripts/install-packages.sh package
	cpack --config build/CPackConfig.cmake

docs:
	@scripts/install-packages.sh docs
	mkdir -p build/reference
	TENRILL_REFERENCE=build/reference doxygen docs/Doxyfile
	@echo "tenrill: the API reference is build/reference/index.html"

# Python comes before CMake, so that a failure does not leave build/ wanting it for `make build`.
test:
	@scripts/install-packages.sh build test
	@scripts/setup-python.sh .deps
	cmake --preset test $(FRESH)
	cmake --build --preset test
	ctest --preset test
	@command -v dotnet >/dev/null || echo "tenrill: dotnet is not installed, so the .NET tests did not run"

dotnet-pack: build
	scripts/pack-dotnet.sh build build/nuget Tenrill Tenrill.Runtime

test-ownership:
	@scripts/install-packages.sh build test
	cmake --preset sanitize
	cmake --build --preset ownership
	ctest --preset ownership

# In a joined unit, one file's includes also serve the files after it.
test-includes:
	@scripts/install-packages.sh build test
	@scripts/setup-python.sh .deps
	cmake --preset lint
	.deps/python/bin/python scripts/check_units.py apart --build build/lint

test-threads:
	@scripts/install-packages.sh build test clang
	cmake --preset threads
	cmake --build --preset threads
	ctest --preset threads

test-full: test test-includes test-threads
	@scripts/install-packages.sh package clang
	ctest --preset slow
	scripts/with-runtime.sh 2.19.1 ctest --preset core
	scripts/with-runtime.sh 2.15.0 ctest --preset core
	cmake --preset sanitize
	cmake --build --preset sanitize
	ctest --preset sanitize

# For each parser, and for the whole soak.
SECONDS_EACH ?= 600

fuzz:
	@scripts/install-packages.sh build test clang
	cmake --preset fuzz
	cmake --build --preset fuzz
	scripts/fuzz.sh $(SECONDS_EACH)

soak:
	@scripts/install-packages.sh build test
	cmake --preset test $(FRESH)
	cmake --build --preset test --target soak
	build/bin/soak $(SECONDS_EACH)

bench:
	@scripts/install-packages.sh build
	cmake --preset bench $(FRESH)
	cmake --build --preset bench

lint:
	@scripts/install-packages.sh build test lint
	@scripts/setup-python.sh .deps
	cmake --preset lint
	scripts/lint.sh

format:
	@scripts/install-packages.sh lint
	@scripts/setup-python.sh .deps
	scripts/format.sh

# Keeps the downloads in .deps/.
clean:
	rm -rf build
