name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  debian:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      # The course and NIST files are not in the repository, so their tests show as skipped.
      - run: bash .ci/run
        env:
          REQUIRE_SHARED_FILES: "OFF"
