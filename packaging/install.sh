#!/bin/sh
# Installs a release of qtesla. It needs only a POSIX shell, curl or wget, and tar or unzip.
set -eu

usage='Usage: sh install.sh --from URL [--sha256 DIGEST] [--version VERSION] [--to FOLDER]

  --from URL         The folder that holds the files of one release, or a mirror of it
  --sha256 DIGEST    Demand this digest, of SHA256SUMS or of the archive for this system
  --version VERSION  Demand this version
  --to FOLDER        Where to put the program [default: /usr/local/bin]

Exit status: 1 for a wrong digest or version, 2 for wrong usage, 3 for any other failure.'

fail() {
  printf 'install.sh: %s\n' "$2" >&2
  exit "$1"
}

has() {
  command -v "$1" > /dev/null
}

read_options() {
  base='' pinned='' version='' folder=/usr/local/bin
  while [ $# -gt 0 ]; do
    case $1 in
      -h | --help) echo "$usage" && exit ;;
      --*=*) option=${1%%=*} value=${1#*=} ;;
      *) option=$1 value=${2-} && shift $(($# > 1)) ;;
    esac
    shift
    case $option in
      --from) base=${value%/} ;;
      --sha256) pinned=$(as_digest "$value") ;;
      --version) version=${value#v} ;;
      --to) folder=$value ;;
      *) fail 2 "there is no option $option; see --help" ;;
    esac
    # An unset variable must not turn a check off.
    [ -n "$value" ] || fail 2 "$option is empty"
  done
  case $base in
    https://* | http://* | file://*) ;;
    *) fail 2 '--from must give an address that starts with https://, http:// or file://; see --help' ;;
  esac
}

# It also takes a digest as hosts show it, with sha256: before it, or a whole line of SHA256SUMS.
as_digest() {
  digest=$(printf '%s\n' "$1" | tr 'A-Z\r' 'a-z ' | awk 'NF { sub(/^[ \t]*sha256:/, ""); print $1 }')
  case $digest in *[!0-9a-f]*) digest='' ;; esac
  [ ${#digest} = 64 ] || fail 2 '--sha256 must give one digest of 64 hexadecimal digits'
  echo "$digest"
}

choose_platform() {
  case $(uname -m) in
    x86_64 | amd64) processor=x86_64 ;;
    aarch64 | arm64) processor=aarch64 ;;
    *) fail 3 "no release is built for the processor $(uname -m); build it with cargo" ;;
  esac
  case $(uname -s) in
    Linux) ending=$processor-linux.tar.gz program=qtesla ;;
    Darwin) ending=$processor-macos.tar.gz program=qtesla ;;
    MINGW* | MSYS* | CYGWIN*) ending=x86_64-windows.zip program=qtesla.exe ;;
    *) fail 3 "no release is built for $(uname -s); build it with cargo" ;;
  esac
}

# Messages leave out the address, which may hold a mirror's password.
download() {
  if has curl; then
    curl --fail --silent --show-error --location --proto-redir "=https,${base%%:*}" --connect-timeout 20 \
      --speed-time 30 --retry 2 --max-filesize 100000000 --output "$scratch/$1" "$base/$1"
  elif has wget; then
    # No -T: the BusyBox of Debian 12 crashes on it.
    wget -q -O "$scratch/$1" "$base/$1"
  else
    fail 3 'curl or wget is needed'
  fi || fail 3 "$1 could not be downloaded"
}

digest_of() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi < "$scratch/$1" | cut -c 1-64
}

# Finds this system's line, whatever a mirror's editor did to the list.
find_archive() {
  line=$(tr 'A-Z\r\t*' 'a-z   ' < "$scratch/SHA256SUMS" | grep -a -o -E "[0-9a-f]{64} +qtesla-[0-9a-z.+-]+-$ending *\$") ||
    fail 3 "SHA256SUMS lists no archive that ends in $ending"
  # shellcheck disable=SC2086 # Its words are wanted.
  set -- $line
  [ $# = 2 ] || fail 3 "SHA256SUMS lists several archives that end in $ending"
  listed=$1 archive=$2
}

check_pins() {
  if [ -n "$version" ] && [ "$archive" != "qtesla-$version-$ending" ]; then
    fail 1 "the release there has $archive, which is not version $version"
  fi
  if [ -z "$pinned" ]; then
    echo "install.sh: no digest is pinned, so the server is trusted; that of SHA256SUMS is $(digest_of SHA256SUMS)" >&2
  elif [ "$pinned" != "$listed" ] && [ "$pinned" != "$(digest_of SHA256SUMS)" ]; then
    fail 1 "the pinned digest is neither that of SHA256SUMS nor the one that it gives for $archive"
  fi
}

unpack() {
  case $archive in
    *.zip) unzip -p "$scratch/$archive" "${archive%.zip}/$program" ;;
    *) tar -xzOf - "${archive%.tar.gz}/$program" < "$scratch/$archive" ;;
  esac
}

# An earlier installation stays until the new program has run.
install_program() {
  unpack > "$scratch/$program" || fail 3 "$archive could not be unpacked"
  { mkdir -p -- "$folder" && staging=$(mktemp -d "$folder/.qtesla-XXXXXX"); } || fail 3 "$folder is not writable"
  { cp "$scratch/$program" "$staging" && chmod 755 "$staging/$program"; } || fail 3 "$folder is not writable"
  installed=$("$staging/$program" --version) || fail 3 "the program of $archive does not run in $folder"
  mv -f "$staging/$program" "$folder/" || fail 3 "$folder/$program could not be replaced"
  printf 'Installed %s as %s\n' "$installed" "$folder/$program"
}

main() {
  read_options "$@"
  choose_platform
  scratch=$(mktemp -d) staging=''
  trap 'rm -rf "$scratch" ${staging:+"$staging"}' EXIT
  trap 'exit 3' HUP INT TERM

  download SHA256SUMS
  find_archive
  check_pins
  download "$archive"
  [ "$(digest_of "$archive")" = "$listed" ] || fail 1 "$archive does not have the digest that SHA256SUMS gives"
  install_program
}

# Last, so that a script that arrived cut short does nothing.
main "$@"
