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
        stage: [lint, test, asan, tsan]
        debian: [12]
        include:
          # The image ships this Debian's libraries, and its Node.js can run the web example.
          - stage: test
            debian: 13
    container:
      image: debian:${{ matrix.debian }}
      # Some tests mount file systems, and some leave processes for an init to collect.
      options: --privileged --init
    steps:
      # Without git, the checkout would be no repository.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
      - run: git config --global safe.directory '*'
      # The sanitizers of clang 14 cannot start with as many random address bits as the runner has.
      - run: echo 28 >/proc/sys/vm/mmap_rnd_bits
      - run: .ci/run ${{ matrix.stage }}

  image:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: docker build .
