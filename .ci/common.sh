# shellcheck shell=bash
# What the CI scripts share. They expect Rust from rustup, on Debian or Ubuntu for x86-64.

ci_folder=$(realpath "$(dirname "${BASH_SOURCE[0]}")")

# Usage: apt_as_root ARGUMENT... Checks run side by side, and apt does not wait for itself.
apt_as_root() {
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  flock "$ci_folder/common.sh" "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"
}

# Installs those of these Debian packages that are missing.
need_packages() {
  local missing=() package
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2> /dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  apt_as_root update
  apt_as_root install -y --no-install-recommends "${missing[@]}" > /dev/null
}

tools=${QTESLA_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/qtesla}

# Usage: need_cargo_tool NAME VERSION [OPTION...]. They run briefly, so they are not optimized.
need_cargo_tool() {
  [ -x "$tools/$1-$2/bin/$1" ] ||
    CARGO_PROFILE_DEV_DEBUG=false cargo install --quiet --locked --debug --root "$tools/$1-$2" "$1@$2" "${@:3}"
  PATH=$tools/$1-$2/bin:$PATH
}

# Usage: from_conda NAME VERSION. It fails where there is no micromamba.
from_conda() {
  local prefix=$tools/$1-$2
  if [ ! -x "$prefix/bin/$1" ] && command -v micromamba > /dev/null; then
    micromamba create --yes --quiet --no-deps --prefix "$prefix" --channel conda-forge "$1=$2"
  fi
  PATH=$prefix/bin:$PATH
  [ -x "$prefix/bin/$1" ]
}

need_actionlint() {
  local version=1.7.12
  from_conda actionlint $version && return
  command -v go > /dev/null || fail 'actionlint needs micromamba or Go to be installed with'
  GOBIN=$tools/actionlint-$version/bin go install github.com/rhysd/actionlint/cmd/actionlint@v$version
}

need_cargo_deny() {
  from_conda cargo-deny 0.19.0 || need_cargo_tool cargo-deny 0.19.0
}

# One that has ML-DSA, as 3.5 and later do.
need_openssl() {
  from_conda openssl 3.5 || true
  [[ $(openssl list -signature-algorithms) == *ML-DSA* ]] || fail 'OpenSSL 3.5 is needed, or micromamba to install it with'
}

# Sets QTESLA to a build of the command, unless .ci/run has passed on the one that it tested.
use_command() {
  [ -z "${QTESLA-}" ] || return 0
  cargo build --locked
  QTESLA=$PWD/target/debug/qtesla
}

# Of the ignored tests, this leaves out the measurements, the long sweep, and those that .ci/constant-time runs.
# shellcheck disable=SC2034 # Other scripts use it.
only_slow_tests=(--skip ::experiments:: --skip all_values_are_right --skip core::constant_time::)

arm=aarch64-unknown-linux-gnu
# shellcheck disable=SC2034 # Other scripts use it.
windows_target=x86_64-pc-windows-gnu
macos=aarch64-apple-darwin

# The oldest Rust that is supported, with standard libraries for other targets. It comes from
# conda-forge where micromamba is at hand, and otherwise from rustup.
use_cross_compiler() {
  need_packages qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
  local version=1.94.0
  if command -v micromamba > /dev/null; then
    local prefix=$tools/rust-$version
    local packages=(rust rust-src "rust-std-$arm" "rust-std-$macos" rust-std-x86_64-unknown-linux-gnu)
    [ -x "$prefix/bin/cargo" ] ||
      micromamba create --yes --quiet --no-deps --prefix "$prefix" --channel conda-forge "${packages[@]/%/=$version}"
    PATH=$prefix/bin:$PATH
  else
    export RUSTUP_TOOLCHAIN=$version
    rustup toolchain install $version --profile minimal --component rust-src --no-self-update
    rustup target add $arm $macos
  fi
  export CARGO_INCREMENTAL=0 CARGO_TARGET_DIR=target/cross CARGO_TARGET_X86_64_UNKNOWN_LINUX_{GNU,MUSL}_LINKER=cc
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
  export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=x86_64-w64-mingw32-gcc
}

# conda-forge has no standard library for MinGW or musl, so it is built too.
build_with_std() {
  RUSTC_BOOTSTRAP=1 cargo build --locked -Zbuild-std "$@"
}

# Usage: start_wine NEW_FOLDER FOLDER_OF_THE_PROGRAM
start_wine() {
  need_packages gcc-mingw-w64-x86-64 wine wine64
  export WINEPREFIX=$1 WINEDEBUG=-all LC_ALL=C.UTF-8
  mkdir "$WINEPREFIX"
  # Rust takes its random bytes from a library that Wine 8 lacks. This one has its one function, and
  # passes it on to the older RtlGenRandom, which takes the same arguments.
  printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' > "$1/random.def"
  x86_64-w64-mingw32-gcc -shared -o "$2/bcryptprimitives.dll" "$1/random.def"
  wineserver --persistent
  wine_runs=yes
  wineboot --init &> /dev/null
}

stop_wine() {
  [ -z "${wine_runs-}" ] || { wineserver -k && wineserver -w; } || true
}

step() {
  printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

fail() {
  echo "$1" >&2
  exit 1
}
