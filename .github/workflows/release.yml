name: release

on:
  push:
    tags: ["v*"]

permissions: {}

concurrency:
  group: release-${{ github.ref }}

defaults:
  run:
    shell: bash

jobs:
  draft:
    name: Draft the release
    runs-on: ubuntu-latest
    permissions:
      contents: write # to create the release
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # The Action finds its binary by the version in Cargo.toml.
      - run: grep --quiet --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}

  build:
    name: Build for ${{ matrix.target }}
    needs: draft
    strategy:
      matrix:
        include:
          - {system: ubuntu-22.04, target: x86_64-unknown-linux-gnu}
          - {system: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu}
          - {system: macos-15-intel, target: x86_64-apple-darwin}
          - {system: macos-latest, target: aarch64-apple-darwin}
          - {system: windows-latest, target: x86_64-pc-windows-msvc}
    runs-on: ${{ matrix.system }}
    permissions:
      contents: write # to upload to the release
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Build the archive and the wheel
        run: |
          cargo install --locked --profile dist --path . --root target/installed
          pipx run maturin build --profile dist --locked --out dist
          cd dist
          archive=kubevet-$RUNNER_OS-$RUNNER_ARCH.tar.gz
          tar -czf "$archive" -C ../target/installed/bin .
          { sha256sum "$archive" || shasum -a 256 "$archive"; } >"$archive.sha256"
      - run: gh release upload "$GITHUB_REF_NAME" dist/*
        env:
          GH_TOKEN: ${{ github.token }}

  publish:
    name: Publish the release
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write # to publish the release
    steps:
      - run: gh release edit "$GITHUB_REF_NAME" --draft=false --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
