# shellcheck shell=bash
# What the scripts that compare with an earlier commit share.

source .ci/common.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Usage: build_both COMMIT. It gives $scratch the programs `earlier` and `qtesla`.
build_both() {
  local source
  # Outside the checkout, or Cargo would build it with this commit's .cargo/config.toml.
  source=$tools/earlier/$(git rev-parse "$1")
  if [ ! -d "$source" ]; then
    mkdir -p "$source"
    git archive "$1" | tar -x -C "$source"
  fi
  (cd "$source" && cargo build --release --locked --quiet)
  cargo build --release --locked --quiet
  cp "$source/target/release/qtesla" "$scratch/earlier"
  cp target/release/qtesla "$scratch/qtesla"
}

# Usage: compare ROUNDS RUNS COMMAND... The commands take turns for many short rounds. Each shows its
# median round, and the median of how many times as fast as the first it was.
compare() {
  local rounds=$1 runs=$2 i
  for _ in $(seq "$rounds"); do
    hyperfine --shell none --runs "$runs" --export-csv times.csv "${@:3}" &> hyperfine.log
    tail -n +2 times.csv | awk -F, '{ time = $(NF - 4) } NR == 1 { first = time } { print NR, 1000 * time, first / time }'
  done > rounds.txt
  median() {
    awk -v command="$1" -v column="$2" '$1 == command { print $column }' rounds.txt | sort -g | sed -n "$((rounds / 2 + 1))p"
  }
  for i in $(seq $(($# - 2))); do
    printf '%9.2f ms %6.2f  %s\n' "$(median "$i" 2)" "$(median "$i" 3)" "${*:i+2:1}"
  done
  echo
}
