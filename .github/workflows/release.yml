# Builds every package as a workflow artifact. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUST: 1.95.0

jobs:
  portable:
    name: Crate and npm launcher
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup default "$RUST"
      - name: Compare the tag with Cargo.toml
        run: |
          id=$(cargo pkgid)
          version=${id##*[#@]}
          if [[ $GITHUB_REF_NAME != "v$version" ]]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but Cargo.toml has version $version"
            exit 1
          fi
      - name: Pack
        run: |
          cargo package --locked
          node npm/pack.mjs dist
          cp target/package/*.crate dist
      - uses: actions/upload-artifact@v4
        with:
          name: flakeratchet-portable
          path: dist
          if-no-files-found: error

  binary:
    name: ${{ matrix.platform }}
    needs: portable
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 75
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: darwin-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
      CC_x86_64_unknown_linux_musl: musl-gcc
      CC_aarch64_unknown_linux_musl: musl-gcc
      # GCC's outlined atomics call into glibc.
      CFLAGS_aarch64_unknown_linux_musl: -mno-outline-atomics
      # So that the binary needs no Visual C++ redistributable.
      RUSTFLAGS: ${{ matrix.platform == 'win32-x64' && '-Ctarget-feature=+crt-static' || '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - name: Install Rust and maturin
        run: |
          rustup default "$RUST"
          rustup target add "$TARGET"
          rustup component add llvm-tools
          python -m pip install maturin==1.17.3
      - name: Record a profile
        run: .ci/profile "$RUNNER_TEMP/scan.profdata"
      - name: Build the wheel
        run: |
          export RUSTFLAGS="$RUSTFLAGS -Cprofile-use=$RUNNER_TEMP/scan.profdata"
          set -- --release --target "$TARGET" --out dist
          if [[ $RUNNER_OS == Linux ]]; then
            # One static binary serves both C libraries.
            set -- "$@" --compatibility manylinux2014 musllinux_1_1
          fi
          maturin build "$@"
      - name: Run the wheel's binary and pack it for npm and on its own
        run: |
          python -m zipfile --extract dist/*.whl target/wheel
          binary=$(echo target/wheel/*.data/scripts/flakeratchet*)
          chmod +x "$binary"
          "$binary" check
          node npm/pack.mjs dist "$PLATFORM" "$binary"
          tar -czf "dist/flakeratchet-${GITHUB_REF_NAME#v}-$TARGET.tar.gz" -C "${binary%/*}" "${binary##*/}"
      - uses: actions/upload-artifact@v4
        with:
          name: flakeratchet-${{ matrix.platform }}
          path: dist
          if-no-files-found: error
