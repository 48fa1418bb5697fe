name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # The system that the project is tested on. Its set-up installs the rest.
    container: debian:12
    timeout-minutes: 90
    steps:
      - name: Install what set-up needs
        run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git make
      - uses: actions/checkout@v4
      - name: Let git read the checkout
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
