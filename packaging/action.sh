#!/usr/bin/env bash
# The only step of action.yml, which passes each input as a variable. It must work with bash 3.2, for macOS.
set -euo pipefail
here=$(dirname "$0")

# Escapes workflow commands, which a file name could contain: :: at the start of a line, and ##[ anywhere.
as_text() {
  LC_ALL=C sed 's/^\([^[:alnum:]:]*\)::/\1\\::/; s/##\[/##\\[/g'
}

# Usage: fail PROBLEM [HINT]
fail() {
  printf 'qtesla action: %s\n' "${1//[$'\r\n']/ }" | as_text >&2
  [ $# -lt 2 ] || printf 'qtesla action: hint: %s\n' "$2" >&2
  exit 2
}

known_inputs='version sha256 base-url files public-key fingerprint revoked policy threshold since comment manifest checksums exclude'
known_inputs+=' ignore-missing list-only'

# The runner only warns about an unknown input. We fail, because a misspelled input would skip its check.
# ALL_INPUTS is JSON, with a line for each input.
given_inputs=$(printf '%s\n' "${ALL_INPUTS-}" | LC_ALL=C sed -n 's/^ *"\([^"]*\)":.*/\1/p' | tr 'A-Z ' 'a-z?')
while IFS= read -r input; do
  [[ -z $input || " $known_inputs " == *" $input "* ]] || fail "unknown input $input" "the inputs are: $known_inputs"
done <<< "$given_inputs"

# Usage: read_input NAME [list]. It sets `values` to the input's lines, trimmed and without the blank ones.
# An input that was left out has the value "unset". An empty input usually comes from a missing variable.
read_input() {
  local variable text line
  variable=INPUT_$(echo "$1" | tr a-z- A-Z_)
  text=${!variable-unset}
  values=()
  [ "$text" != unset ] || return 0
  while IFS= read -r line; do
    line=${line#"${line%%[![:space:]]*}"}
    line=${line%"${line##*[![:space:]]}"}
    [ -z "$line" ] || values+=("$line")
  done <<< "${text//$'\r'/$'\n'}"
  [ ${#values[@]} -gt 0 ] || fail "the input $1 is empty" 'leave it out, or give it a value'
  [[ ${#values[@]} = 1 || ${2-} = list ]] || fail "the input $1 has several lines, but takes only one value"
}

checks=()
# Usage: add_option NAME [list]. The input and the option of verify have the same name.
add_option() {
  local value
  read_input "$@"
  for value in ${values[@]+"${values[@]}"}; do
    # Treat - as a file name. Standard input would be read as an empty list of revoked keys.
    case $1=$value in public-key=- | revoked=- | policy=- | manifest=- | checksums=-) value=./- ;; esac
    checks+=("--$1=$value")
  done
}
for input in public-key fingerprint revoked exclude; do add_option $input list; done
for input in policy threshold since comment manifest checksums; do add_option $input; done
for input in ignore-missing list-only; do
  read_input $input
  case ${values[0]-false} in
    true | True | TRUE) checks+=("--$input") ;;
    false | False | FALSE) ;;
    *) fail "the input $input must be true or false" ;;
  esac
done

files=()
ancestors=(/dev/null)
shopt -s dotglob nullglob

# Usage: expand FOLDER/ PATTERN. It adds the matches to `files`. The pattern is never split or executed.
# `**` matches any depth, which bash 3.2 cannot do by itself.
expand() {
  local folder=$1 first=${2%%/*} rest='' path IFS=''
  [[ $2 != */* ]] || rest=/${2#*/}
  # In an unreadable folder, the shell would silently find nothing.
  if [[ ! -x ${folder:-.} || ($first == *[*?[]* && ! -r ${folder:-.}) ]]; then
    fail "the folder ${folder:-.} cannot be read, so some files might not be verified"
  fi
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

# Expands the pattern in each subfolder. It skips a subfolder that has matched as a whole, and symlink loops.
descend() {
  local ancestors=("${ancestors[@]}" "${1:-.}") path ancestor
  for path in "$1"*/; do
    for ancestor in "${ancestors[@]}"; do [ ! "$path" -ef "$ancestor" ] || continue 2; done
    # shellcheck disable=SC2053 # The right side is meant as a pattern.
    [[ ${path#"$1"} == ${2#*/}/ && ${2#*/} != */* ]] || expand "$path" "$2"
  done
}

# Each line is used both as a literal name and as a pattern. Otherwise a folder named * could hide the others.
add_files() {
  local before=${#files[@]} i
  expand '' "$1"
  for ((i = before; i < ${#files[@]}; i++)); do [ "${files[i]}" != "$1" ] || return 0; done
  # A line that matches nothing is kept, so that it fails verification.
  if [[ -e $1 || ${#files[@]} = "$before" ]]; then files+=("$1"); fi
}
read_input files list
for pattern in ${values[@]+"${values[@]}"}; do add_files "$pattern"; done

if [ ${#files[@]} = 0 ] && [ "${INPUT_CHECKSUMS-unset}" = unset ]; then
  [ ${#checks[@]} = 0 ] || fail 'there is nothing to verify' 'set the input files or checksums'
elif [[ ${INPUT_FINGERPRINT-unset} = unset && ${INPUT_PUBLIC_KEY-unset} = unset && ${INPUT_POLICY-unset} = unset ]]; then
  fail 'no trusted key was given' 'set the input fingerprint, public-key or policy'
fi

read_input version
version=${values[0]-$(sed -n 's/^version = "\(.*\)".*/\1/p' "$here/../Cargo.toml")}
read_input base-url
folder=$RUNNER_TEMP/qtesla
options=(--from "${values[0]-$RELEASES/v${version#v}}" --version "$version" --to "$folder")
read_input sha256
[ ${#values[@]} = 0 ] || options+=(--sha256 "${values[0]}")
sh "$here/install.sh" "${options[@]}"
echo "$folder" >> "$GITHUB_PATH"

[ ${#checks[@]} -gt 0 ] || exit 0
# Treat - as a file name, not as standard input.
for ((i = 0; i < ${#files[@]}; i++)); do [ "${files[i]}" != - ] || files[i]=./-; done
# Git Bash would rewrite a value such as /.git as a Windows path. These two options take text.
export MSYS2_ARG_CONV_EXCL='--exclude=;--comment='
{ "$folder/qtesla" verify "${checks[@]}" -- ${files[@]+"${files[@]}"} 2>&1 >&3 | as_text >&2; } 3>&1 | as_text
