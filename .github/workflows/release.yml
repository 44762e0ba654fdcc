name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The containers have glibc 2.28, which is then the oldest that the builds need.
          - { platform: linux-x64, runner: ubuntu-24.04, container: quay.io/pypa/manylinux_2_28_x86_64 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, container: quay.io/pypa/manylinux_2_28_aarch64 }
          - { platform: darwin-arm64, runner: macos-latest }
          - { platform: win32-x64, runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - name: Install rustup
        if: matrix.container
        run: |
          curl --proto =https -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Test the core and the command
        run: cargo test --locked --no-fail-fast -p bookie-core -p bookie-cli -p bookie-embed
      - name: Build
        # One by one, so that no library gets features that only the command needs.
        run: for crate in bookie-ffi bookie-cli; do cargo build --locked --release -p "$crate"; done && node scripts/build-addon.mjs
      - name: Test the addon
        run: node --test tests/node.test.mjs tests/session.test.mjs
      - name: Test the C library with a whole agent loop
        run: |
          if [ "$PLATFORM" = win32-x64 ]; then
            gcc -Iinclude examples/c/agent.c target/release/bookie.dll -o target/release/agent
          else
            scripts/install-c "$RUNNER_TEMP/c"
            cc -I"$RUNNER_TEMP/c/include" examples/c/agent.c -L"$RUNNER_TEMP/c/lib" -lbookie \
              -Wl,-rpath,"$RUNNER_TEMP/c/lib" -o target/release/agent
          fi
          BOOKIE_HOME=$RUNNER_TEMP/home target/release/agent | grep -c "The workshop theme is old maps"
      - run: scripts/package "$PLATFORM"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/assets

  static:
    runs-on: ubuntu-24.04
    env:
      CARGO_BUILD_TARGET: x86_64-unknown-linux-musl
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: sudo apt-get update && sudo apt-get install -y musl-tools
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$CARGO_BUILD_TARGET"
      - run: cargo test --locked --no-fail-fast -p bookie-core -p bookie-cli
      - run: cargo build --locked --release -p bookie-cli
      - run: scripts/package linux-x64-musl
      - uses: actions/upload-artifact@v4
        with:
          name: linux-x64-musl
          path: target/assets

  draft:
    if: github.ref_type == 'tag'
    needs: [build, static]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: target/assets
          merge-multiple: true
      - run: scripts/package npm
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag target/assets/*
