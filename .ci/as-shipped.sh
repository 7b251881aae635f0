# shellcheck shell=bash
# How a release's programs are built, for scripts/dist and for the checks of those programs.

source .ci/common.sh

# On x86-64, musl starts a process sooner than glibc. Debian has it only for its own processor.
x86=x86_64-unknown-linux-musl
musl=/usr/lib/x86_64-linux-musl

use_release_compiler() {
  need_packages build-essential musl-tools
  use_cross_compiler
  sysroot=$(rustc --print sysroot)
  rust_source=$sysroot/lib/rustlib/src/rust
  unwinder=$PWD/$CARGO_TARGET_DIR/unwinder
  cargo fetch --locked
  RUSTC_BOOTSTRAP=1 cargo fetch --locked --manifest-path "$rust_source/library/Cargo.toml"
  [ -f "$unwinder/libunwind.a" ] || build_unwinder
}

# gcc's needs glibc, so musl gets the one that comes with Rust's source.
build_unwinder() (
  from=$rust_source/src/llvm-project/libunwind
  mkdir -p "$unwinder"
  cd "$unwinder" || exit
  compile=(musl-gcc -c -O2 -fPIC -fno-exceptions -funwind-tables -DNDEBUG -D_LIBUNWIND_IS_NATIVE_ONLY -I "$from/include")
  "${compile[@]}" "$from"/src/{UnwindLevel1*.c,*.S}
  "${compile[@]}" -fno-rtti "$from/src/libunwind.cpp"
  ar rcD libunwind.a ./*.o
)

# Usage: as_shipped build|test OPTION..., with --target among them.
as_shipped() {
  local settings=() registry
  # Usage: flags_for TARGET FLAG...
  flags_for() {
    settings+=(--config "target.$1.rustflags=[$(printf "'%s'," "${@:2}")]")
  }
  # Panic messages name source files. Of these prefixes, the last that fits wins.
  local shared=(-Ctarget-feature=+crt-static "--remap-path-prefix=$PWD=/qtesla" "--remap-path-prefix=$sysroot=/rust")
  for registry in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do shared+=("--remap-path-prefix=$registry=/crates"); done
  # Linked statically, getrandom finds no system call by itself, and would need /dev/urandom.
  local linux=("${shared[@]}" '--cfg=getrandom_backend="linux_getrandom"')
  # The allocator's C code calls a helper of gcc's.
  flags_for $x86 "${linux[@]}" -Clink-self-contained=no -Clink-arg={-B$musl,-lgcc} -Lnative=$musl "-Lnative=$unwinder"
  flags_for "$arm" "${linux[@]}"
  flags_for "$windows_target" "${shared[@]}"
  env -u RUSTFLAGS -u CARGO_ENCODED_RUSTFLAGS RUSTC_BOOTSTRAP=1 \
    cargo "$1" --locked --release -Zbuild-std "${settings[@]}" "${@:2}"
}
