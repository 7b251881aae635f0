#!/usr/bin/env bash
# The one step of action.yml, which passes each input as a variable. It suits macOS's bash 3.2.
set -euo pipefail
here=$(dirname "$0")

# The runner obeys a line that starts with ::, and one with ##[ anywhere. A file's name could hold either.
as_text() {
  LC_ALL=C sed 's/^\([^[:alnum:]:]*\)::/\1\\::/; s/##\[/##\\[/g'
}

fail() {
  printf 'qtesla action: %s\n' "${1//[$'\r\n']/ }" | as_text >&2
  exit 2
}

# An input that is left out is "unset". One that is empty came from a variable that is missing.
for input in version sha256 base-url files public-key fingerprint policy manifest checksums threshold comment; do
  variable=INPUT_$(echo $input | tr a-z- A-Z_)
  [[ ${!variable-unset} == *[![:space:]]* ]] || fail "the input $input is empty; leave it out, or give it a value"
done

lines() {
  [ "$1" = unset ] || printf '%s\n' "$1" | tr -d '\r' | sed 's/^[[:space:]]*//; s/[[:space:]]*$//; /^$/d'
}

checks=()
add_option() {
  while IFS= read -r value; do checks+=("$1=$value"); done < <(lines "$2")
}
add_option --public-key "$INPUT_PUBLIC_KEY"
add_option --fingerprint "$INPUT_FINGERPRINT"
add_option --manifest "$INPUT_MANIFEST"
add_option --threshold "$INPUT_THRESHOLD"
add_option --policy "${INPUT_POLICY-unset}"
add_option --checksums "${INPUT_CHECKSUMS-unset}"
add_option --comment "${INPUT_COMMENT-unset}"

files=()
ancestors=(/dev/null)
shopt -s dotglob nullglob

# Usage: expand FOLDER/ PATTERN. It adds what matches to `files`. The pattern is never split or run,
# and `**` spans any depth, which this bash does not know by itself.
expand() {
  local folder=$1 first=${2%%/*} rest='' path IFS=''
  [[ $2 != */* ]] || rest=/${2#*/}
  if [[ $first == '**' && $rest == /?* ]]; then
    expand "$folder" "${rest#/}"
    descend "$folder" "$2"
  elif [[ $first == '**'[!*]* ]]; then
    expand "$folder" "**/${2#?}"
  elif [[ $first == *'**'* && $first != '**' ]]; then
    expand "$folder" "${first/\*\*/*}$rest"
    expand "$folder" "${first/\*\*/*/**/*}$rest"
  else
    for path in "$folder"${first:-""}; do
      if [ -n "$rest" ]; then
        [ ! -d "$path/" ] || expand "$path/" "${rest#/}"
      elif [ -e "$path" ] || [ -L "$path" ]; then
        files+=("$path")
      fi
    done
  fi
}

# Expands the pattern in each subfolder, but for one that has matched whole, or that a link leads back to.
descend() {
  local ancestors=("${ancestors[@]}" "${1:-.}") path ancestor
  [ -r "${1:-.}" ] || fail "the folder $1 cannot be read"
  for path in "$1"*/; do
    for ancestor in "${ancestors[@]}"; do [ ! "$path" -ef "$ancestor" ] || continue 2; done
    # shellcheck disable=SC2053 # It is a pattern.
    [[ ${path#"$1"} == ${2#*/}/ && ${2#*/} != */* ]] || expand "$path" "$2"
  done
}

while IFS= read -r pattern; do
  before=${#files[@]}
  [ -e "$pattern" ] || expand '' "$pattern"
  # One that matches nothing stays, and fails to verify.
  [ ${#files[@]} -gt "$before" ] || files+=("$pattern")
done < <(lines "$INPUT_FILES")

if [ ${#files[@]} = 0 ] && [ "${INPUT_CHECKSUMS-unset}" = unset ]; then
  [ ${#checks[@]} = 0 ] || fail 'files must say what to verify'
elif [ "$INPUT_PUBLIC_KEY" = unset ] && [ "${INPUT_POLICY-unset}" = unset ]; then
  fail 'verifying needs public-key or policy'
fi

version=$(lines "$INPUT_VERSION")
[ -n "$version" ] || version=$(sed -n 's/^version = "\(.*\)".*/\1/p' "$here/../Cargo.toml")
base=$(lines "$INPUT_BASE_URL")
folder=$RUNNER_TEMP/qtesla
options=(--from "${base:-$RELEASES/v${version#v}}" --version "$version" --to "$folder")
[ "$INPUT_SHA256" = unset ] || options+=(--sha256 "$INPUT_SHA256")
sh "$here/install.sh" "${options[@]}"
echo "$folder" >> "$GITHUB_PATH"

[ ${#checks[@]} -gt 0 ] || exit 0
# A file that is named - is not standard input.
for ((i = 0; i < ${#files[@]}; i++)); do [ "${files[i]}" != - ] || files[i]=./-; done
{ "$folder/qtesla" verify "${checks[@]}" -- ${files[@]+"${files[@]}"} 2>&1 >&3 | as_text >&2; } 3>&1 | as_text
