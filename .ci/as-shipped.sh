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

# Usage: build_as_shipped OPTION..., with --target among them. ARM needs a call of its own.
build_as_shipped() {
  local settings=() registry
  # Usage: flags_for TARGET FLAG...
  flags_for() {
    settings+=(--config "target.$1.rustflags=[$(printf "'%s'," "${@:2}")]")
  }
  # Panic messages name source files. Of these prefixes, the last that fits wins.
  local shared=(-Ctarget-feature=+crt-static "--remap-path-prefix=$PWD=/qtesla" "--remap-path-prefix=$sysroot=/rust")
  for registry in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do shared+=("--remap-path-prefix=$registry=/crates"); done
  # .cargo/config.toml says why. This is the narrow form of its setting, and only x86-64 needs it.
  if [[ $* != *"$arm"* ]]; then
    shared+=(--cfg=inlines_only_ml_dsa)
    settings+=(-Zprofile-rustflags --config "profile.release.package.libcrux-ml-dsa.rustflags=['-Cllvm-args=-inline-threshold=2000']")
  fi
  # Linked statically, getrandom finds no system call by itself, and would need /dev/urandom.
  local linux=("${shared[@]}" '--cfg=getrandom_backend="linux_getrandom"')
  # The allocator's C code calls a helper of gcc's.
  flags_for $x86 "${linux[@]}" -Clink-self-contained=no -Clink-arg={-B$musl,-lgcc} -Lnative=$musl "-Lnative=$unwinder"
  flags_for "$arm" "${linux[@]}"
  flags_for "$windows_target" "${shared[@]}"
  # By itself the allocator would take a gibibyte at once and keep large blocks, and fail under ulimit.
  local allocator=(MI_DEFAULT_ARENA_{EAGER_COMMIT=0,RESERVE=32768,MAX_OBJECT_SIZE=4096} MI_SKIP_COLLECT_ON_EXIT=1)
  env -u RUSTFLAGS -u CARGO_ENCODED_RUSTFLAGS RUSTC_BOOTSTRAP=1 MIMALLOC_DEFINES="${allocator[*]}" \
    cargo build --locked --release -Zbuild-std "${settings[@]}" "$@"
}

# Line tables say where an instruction came from, and change none.
with_lines=(--config 'profile.release.package.qtesla.debug="line-tables-only"')
# Only tests use these.
with_lines+=(--config=profile.release.package.{assert_cmd,clap_mangen,iced-x86,predicates,proptest,regex-syntax}.opt-level=0)

# The program for x86-64, the harness for valgrind and the tests of wiping, as they would be shipped but for their symbols.
# shellcheck disable=SC2034 # Other scripts use it.
for_checks=$PWD/target/cross/$x86/release
# It prints Cargo's JSON, which says where the tests are.
build_for_checks() {
  use_release_compiler
  build_as_shipped --target $x86 "${with_lines[@]}" --bin qtesla --example constant_time --test wiping \
    --message-format json-render-diagnostics
}
