name: Checks

on: [push, pull_request]

permissions:
  contents: read

jobs:
  stage:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        stage: [lint, test]
    container:
      image: debian:12
      # Some tests mount file systems, and some leave processes for an init to collect.
      options: --privileged --init
    steps:
      # Without git, the checkout would be no repository.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global safe.directory '*'
      - run: .ci/run ${{ matrix.stage }}

  image:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: docker build .
