#!/bin/sh
# Installs a release of qtesla. It needs a POSIX shell with its basic tools, curl or wget, and tar or unzip.
set -euf
line_end='
'

usage='Usage: sh install.sh --from URL [--sha256 DIGEST] [--version VERSION] [--to FOLDER]

  --from URL         The folder that holds the files of one release, or a mirror of it
  --sha256 DIGEST    Require this digest, of SHA256SUMS or of the archive for this system.
                     Without it, the URL must start with https:// or file://
  --version VERSION  Require this version
  --to FOLDER        Where to put the program [default: /usr/local/bin]

Exit status: 1 for a wrong digest or version, 2 for wrong usage, 3 for any other failure.'

# Usage: fail STATUS PROBLEM [HINT]
fail() {
  printf 'install.sh: %s\n' "$2" >&2
  [ $# -lt 3 ] || printf 'install.sh: hint: %s\n' "$3" >&2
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
      --sha256) pinned=${value:-empty} value=$pinned ;;
      --version) value=${value#v} version=$value ;;
      --to) folder=$value ;;
      *) fail 2 "unknown option $option" 'see --help' ;;
    esac
    # An unset variable must not turn a check off.
    [ -n "$value" ] || fail 2 "$option is empty"
  done
  case $base in
    https://* | http://* | file://*) ;;
    *) fail 2 '--from needs a URL that starts with https://, http:// or file://' 'see --help' ;;
  esac
  # The shell does not expand the tilde in --to=~/bin.
  case $folder in
    \~ | \~/*)
      [ -n "${HOME-}" ] || fail 3 'cannot expand ~ in --to, because HOME is not set' 'give the full path'
      folder=$HOME${folder#?}
      ;;
    \~*) fail 2 '--to does not support ~USER' 'give the full path' ;;
  esac
}

need() {
  for tool; do
    has "$tool" || fail 3 "$tool is required, but is not installed"
  done
}

# Prints the digest in lower case. The input may also have the prefix sha256:, or be a whole line of SHA256SUMS.
as_digest() {
  words=$(printf '%s\n' "$1" | tr 'A-Z\r:' 'a-z  ' | grep '[^[:space:]]') || words=''
  case $words in *"$line_end"*) words='' ;; esac
  # shellcheck disable=SC2086 # The word splitting is intended.
  set -- $words ''
  [ "$1" != sha256 ] || shift
  digest=$1
  case $digest in *[!0-9a-f]*) digest='' ;; esac
  [ ${#digest} = 64 ] || fail 2 '--sha256 needs one digest of 64 hexadecimal digits'
  echo "$digest"
}

choose_platform() {
  case $(uname -m) in
    x86_64 | amd64) processor=x86_64 ;;
    aarch64 | arm64) processor=aarch64 ;;
    *) fail 3 "there is no binary for the processor $(uname -m)" 'build qtesla from source with cargo' ;;
  esac
  case $(uname -s) in
    Linux) ending=$processor-linux.tar.gz program=qtesla ;;
    Darwin) ending=$processor-macos.tar.gz program=qtesla ;;
    MINGW* | MSYS* | CYGWIN*) ending=x86_64-windows.zip program=qtesla.exe ;;
    *) fail 3 "there is no binary for $(uname -s)" 'build qtesla from source with cargo' ;;
  esac
}

need_tools() {
  need mktemp mkdir cp chmod mv rm
  case $ending in *.zip) need unzip ;; *) need tar gzip ;; esac
  has sha256sum || has shasum || fail 3 'sha256sum or shasum is required, but neither is installed'
  case $base in file://*) ;; *) has curl || has wget || fail 3 'curl or wget is required, but neither is installed' ;; esac
}

# Without a pinned digest, only the server's certificate says who sent the program.
check_source() {
  [ -z "$pinned" ] || return 0
  case $base in
    http://*) fail 2 'http:// does not authenticate the server, and no digest is pinned' 'use https://, or add --sha256' ;;
    https://*) has curl || wget --version 2> /dev/null | grep -q '^GNU Wget' ||
      fail 2 'this wget may not check certificates, and no digest is pinned' 'add --sha256, or install curl or GNU wget' ;;
  esac
}

# Prints the path of a file:// URL. If no folder has that literal name, each %NN is decoded.
local_folder() {
  rest=${base#file://} && rest=${rest#localhost}
  [ -d "$rest" ] || while case $rest in *%[0-9a-fA-F][0-9a-fA-F]*) ;; *) false ;; esac; do
    printf %s "${rest%%\%[0-9a-fA-F][0-9a-fA-F]*}"
    rest=${rest#"${rest%%\%[0-9a-fA-F][0-9a-fA-F]*}"%}
    printf %b "\\0$(printf %o "0x${rest%"${rest#??}"}")"
    rest=${rest#??}
  done
  printf %s "$rest"
}

# GNU wget cannot be told to stay on https, so we follow each redirect for it.
wget_over_https() {
  url=$base/$1
  for _ in 1 2 3 4 5 6 7 8 9 10; do
    wget --check-certificate --max-redirect=0 --server-response -q -O "$scratch/$1" "$url" > "$scratch/headers" 2>&1 && return
    next=$(tr -d ' \r' < "$scratch/headers" | grep -i -m 1 '^location:') || return 1
    next=${next#*:} url=${url%%\?*} host=${url#*://}
    case $next in
      [Hh][Tt][Tt][Pp][Ss]://*) url=$next ;;
      //*) url=https:$next ;;
      /*) url=https://${host%%/*}$next ;;
      *://*) fail 3 "$1 could not be downloaded, because the server redirects to an address without https" ;;
      *) url=${url%/*}/$next ;;
    esac
  done
  return 1
}

try_download() {
  if has curl; then
    # Without a pin, --no-insecure overrides the user's .curlrc.
    if [ -n "$pinned" ]; then strict=''; else strict=--no-insecure; fi
    curl $strict --fail --silent --show-error --location --proto-redir "=https,${base%%:*}" --connect-timeout 20 \
      --speed-time 30 --max-filesize 100000000 --output "$scratch/$1" "$base/$1"
  elif [ -z "$pinned" ]; then
    wget_over_https "$1"
  else
    # Do not add the timeout option -T, which crashes BusyBox on Debian 12.
    wget -q -O "$scratch/$1" "$base/$1"
  fi
}

# Messages do not show the URL, because it may contain a mirror's password.
download() {
  case $base in
    # On Windows, only curl understands a URL with a drive letter.
    file://*) cp -- "$(local_folder)/$1" "$scratch/$1" || { has curl && try_download "$1"; } ;;
    *) try_download "$1" || { sleep 1; try_download "$1"; } || { sleep 2; try_download "$1"; } ;;
  esac || fail 3 "$1 could not be downloaded"
}

# Sets `found` instead of printing the digest, so that a failure here is not reported as a wrong digest.
find_digest() {
  found=$(if has sha256sum; then sha256sum; else shasum -a 256; fi < "$scratch/$1") || found=''
  found=${found%% *}
  [ ${#found} = 64 ] || fail 3 "the digest of $1 could not be computed"
}

# Finds the line for this system, even if an editor changed the list's white space or letter case.
find_archive() {
  pattern="[0-9a-f]{64} +qtesla-[0-9A-Za-z.+-]+-$ending *\$"
  # Try the original letter case first, which matters for a version such as 1.0.0-RC1.
  line=$(tr '\r\t*' '   ' < "$scratch/SHA256SUMS" | grep -a -o -E "$pattern") ||
    line=$(tr 'A-Z\r\t*' 'a-z   ' < "$scratch/SHA256SUMS" | grep -a -o -E "$pattern") ||
    fail 3 "SHA256SUMS lists no archive that ends in $ending"
  # shellcheck disable=SC2086 # The word splitting is intended.
  set -- $line
  [ $# = 2 ] || fail 3 "SHA256SUMS lists several archives that end in $ending"
  listed=$1 archive=$2
}

check_pins() {
  if [ -n "$version" ] && [ "$archive" != "qtesla-$version-$ending" ]; then
    fail 1 "the release contains $archive, which is not version $version" 'check --from and --version'
  fi
  find_digest SHA256SUMS
  if [ -z "$pinned" ]; then
    echo "install.sh: warning: no digest is pinned, so the source is trusted" >&2
    echo "install.sh: hint: to pin this release's SHA256SUMS, add --sha256 $found" >&2
  elif [ "$pinned" != "$listed" ] && [ "$pinned" != "$found" ]; then
    fail 1 "the pinned digest matches neither SHA256SUMS nor its entry for $archive"
  fi
}

unpack() {
  case $archive in
    *.zip) unzip -p "$scratch/$archive" "${archive%.zip}/$program" ;;
    *) tar -xzOf - "${archive%.tar.gz}/$program" < "$scratch/$archive" ;;
  esac
}

# An existing installation is replaced only after the new program has run successfully.
install_program() {
  unpack > "$scratch/$program" || fail 3 "$archive could not be unpacked"
  { mkdir -p -- "$folder" && staging=$(mktemp -d "$folder/.qtesla-XXXXXX"); } || fail 3 "$folder is not writable"
  { cp "$scratch/$program" "$staging" && chmod 755 "$staging/$program"; } || fail 3 "$folder is not writable"
  installed=$("$staging/$program" --version) || fail 3 "the program from $archive does not run in $folder"
  mv -f "$staging/$program" "$folder/" || fail 3 "$folder/$program could not be replaced"
  printf 'Installed %s as %s\n' "$installed" "$folder/$program"
}

main() {
  read_options "$@"
  need uname tr grep
  [ -z "$pinned" ] || pinned=$(as_digest "$pinned")
  choose_platform
  need_tools
  check_source
  scratch=$(mktemp -d) staging='' || fail 3 "cannot create a temporary folder in ${TMPDIR:-/tmp}"
  trap 'rm -rf "$scratch" ${staging:+"$staging"}' EXIT
  trap 'exit 3' HUP INT TERM

  download SHA256SUMS
  find_archive
  check_pins
  download "$archive"
  find_digest "$archive"
  [ "$found" = "$listed" ] || fail 1 "$archive does not match its digest in SHA256SUMS"
  install_program
}

# This comes last, so that a truncated copy of the script does nothing.
main "$@"
