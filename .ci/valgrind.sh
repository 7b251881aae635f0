# shellcheck shell=bash disable=SC2154
# What the checks under valgrind share. They set `backends`, with the widest last.

valgrind=(valgrind)

memcheck() {
  "${valgrind[@]}" --tool=memcheck --quiet --num-callers=6 --error-exitcode=99 --leak-check=no \
    --expensive-definedness-checks=yes "$@"
}

must_report() {
  local status=0
  memcheck --exit-on-first-error=yes "$@" &> /dev/null || status=$?
  [ $status = 99 ] || fail "valgrind missed a planted leak: $*"
}

# Usage: check_back_ends HARNESS [quick], with a build of examples/constant_time.rs.
check_back_ends() {
  local runs=() backend run
  for backend in "${backends[@]}"; do
    memcheck "$1" "$backend" "${@:2}" &
    runs+=($!)
  done
  for run in "${runs[@]}"; do
    wait "$run" || fail 'valgrind found a secret that steers a branch or an address'
  done
}

# Usage: check_planted_leaks HARNESS
check_planted_leaks() {
  local leak
  for leak in branch address loaded-key shared-key; do
    must_report "$1" "${backends[-1]}" $leak
  done
  echo 'valgrind: no report, and all four planted leaks found'
}
