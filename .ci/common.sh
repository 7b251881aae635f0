# shellcheck shell=bash
# What the CI scripts share. They expect Rust from rustup, on Debian or Ubuntu for x86-64.

# Installs those of these Debian packages that are missing.
need_packages() {
  local missing=() package as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2> /dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" > /dev/null
}

step() {
  printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

fail() {
  echo "$1" >&2
  exit 1
}
