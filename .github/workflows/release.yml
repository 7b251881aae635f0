# Builds, signs and drafts the release of a tag such as v0.1.0. docs/maintaining.md has the set-up.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  macos:
    runs-on: macos-15
    timeout-minutes: 30
    env:
      RUSTUP_TOOLCHAIN: 1.94.0
      CARGO_PROFILE_RELEASE_STRIP: symbols
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target x86_64-apple-darwin
          mkdir -p target/macos target/smoke
          for processor in aarch64 x86_64; do
            # RUSTFLAGS would replace the options in .cargo/config.toml.
            cargo build --release --locked --target $processor-apple-darwin \
              --config "target.$processor-apple-darwin.rustflags=['--remap-path-prefix=$HOME=']"
            cp target/$processor-apple-darwin/release/qtesla target/macos/$processor
          done
          cd target/smoke
          ../../.ci/smoke ../macos/aarch64
      - uses: actions/upload-artifact@v6
        with:
          name: macos
          path: target/macos

  build:
    needs: macos
    runs-on: ubuntu-24.04
    # Its C library is linked in, so whoever repeats the build needs the same image.
    container: rust:1.94.0-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: macos
          path: target/macos
      - name: Check that the tag is the version
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: |
          git config --global --add safe.directory '*'
          scripts/dist aarch64-macos=target/macos/aarch64 x86_64-macos=target/macos/x86_64
      - run: scripts/check-dist
      - uses: actions/upload-artifact@v6
        with:
          name: dist
          path: target/dist

  # Apart from the build, so that no build script runs beside the key.
  publish:
    needs: [test, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    environment: release
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: dist
          path: dist
      - name: Install
        run: sh dist/install.sh --from "file://$PWD/dist" --to bin
      - name: Sign
        env:
          QTESLA_SECRET_KEY: ${{ secrets.QTESLA_SECRET_KEY }}
          RELEASE_FINGERPRINT: ${{ vars.RELEASE_FINGERPRINT }}
        run: |
          bin/qtesla pubkey > dist/qtesla.pub
          bin/qtesla sign --comment "$GITHUB_REF_NAME" --manifest dist/qtesla.manifest dist
          bin/qtesla verify -p dist/qtesla.pub --fingerprint "$RELEASE_FINGERPRINT" --manifest dist/qtesla.manifest dist
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          digest=$(sha256sum < dist/SHA256SUMS | cut -c 1-64)
          # A hyphen before any + marks a pre-release, which must not become the latest release.
          if [[ ${GITHUB_REF_NAME%%+*} == *-* ]]; then prerelease=true; else prerelease=false; fi
          gh release create "$GITHUB_REF_NAME" dist/* --draft --prerelease="$prerelease" --verify-tag \
            --notes "The digest of SHA256SUMS, to pin: $digest"
