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

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-22.04, command: bookie }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm, command: bookie }
          - { platform: macos-arm64, runner: macos-latest, command: bookie }
          - { platform: windows-x64, runner: windows-latest, command: bookie.exe }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      COMMAND: ${{ matrix.command }}
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build the addon and its npm tarball
        run: |
          mkdir assets
          node scripts/build-addon.mjs
          npm pack --ignore-scripts
          mv bookie-node-*.tgz "assets/bookie-node-$PLATFORM.tgz"
          cp bookie-node/bookie.node "assets/bookie-$PLATFORM.node"
      - name: Build the command
        run: |
          cargo build --locked --release -p bookie-cli
          tar -czf "assets/bookie-$PLATFORM.tar.gz" LICENSE -C target/release "$COMMAND"
      - name: Save a note with the command, and recall it with the addon
        env:
          BOOKIE_HOME: ${{ runner.temp }}/home
        run: |
          "target/release/$COMMAND" remember "The theme is old maps"
          node -e 'require("bookie-node").Memory.open({ folder: "." })
            .then((memory) => memory.search({ query: "theme" }))
            .then(({ results }) => assert.equal(results.length, 1))'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: assets

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum bookie-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag ./*
