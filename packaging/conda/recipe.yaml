# rattler-build build --recipe packaging/conda/recipe.yaml --channel conda-forge
# The package uses conda-forge's libtensorflow, and has no copy of its own.

package:
  name: tenrill
  version: 0.1.0

source:
  path: ../..

build:
  number: 0
  skip: not (linux and x86_64)
  script:
    - cmake -B out -G Ninja ${CMAKE_ARGS} -DTENRILL_FETCH_RUNTIME=OFF
    - cmake --build out --target tenrill tenrill_cli tenrill_c --parallel ${CPU_COUNT}
    - cmake --install out

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - cmake >=3.25
    - ninja
  host:
    - cli11
    - dlpack <1
    - fmt
    - hdf5
    - libzip
    - nlohmann_json
    - protozero
    - zlib
    - libtensorflow >=2.15 # so that the others are versions that it can be installed with
  run:
    - libtensorflow >=2.15
  # It is opened at run time, as are hdf5, libzip and zlib, so the build's version is not required.
  ignore_run_exports:
    from_package:
      - libtensorflow

tests:
  - files:
      source:
        - examples/demo/model/
        - tests/stored/0.1/model.keras
    script:
      - tenrill --version
      - tenrill bench examples/demo/model --seconds 0.1
      - tenrill bench tests/stored/0.1/model.keras --seconds 0.1

about:
  summary: TensorFlow for C++20, over the libtensorflow C API
  license: Apache-2.0
  license_file: LICENSE
