#!/bin/sh
# Installs, upgrades or removes hookkit for this user, on Linux or macOS.
set -eu

# The release workflow fills this in, in the copy that it publishes.
release=

usage() {
  cat <<'USAGE'
usage: install.sh [OPTION...] [ARGUMENTS FOR hookkit install...]

  --from PLACE    install from a release: the URL or folder that holds its archives
  --source PLACE  build with cargo: a clone's folder or a git URL (default: this clone)
  --dir FOLDER    where the programs go (default: ~/.local/bin)
  --uninstall     take the hooks out of your agents' settings, then remove the programs

Run it again to upgrade. For example: install.sh protect-files block-rm --project
USAGE
}

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 1
}

# fetch NAME: copies one of the release's files to the staging folder.
fetch() {
  case $release in
    *://*)
      if command -v curl >/dev/null; then
        curl --fail --silent --show-error --location --proto-redir =https \
          --output "$stage/$1" --url "${release%/}/$1"
      else
        wget --quiet -O "$stage/$1" -- "${release%/}/$1"
      fi
      ;;
    *) cp -- "$release/$1" "$stage/$1" ;;
  esac || fail "cannot get $1 from $release"
}

stage_release() {
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=macos ;;
    *) fail "there is no release for $(uname -s); use --source, or install.ps1 on Windows" ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) archive=hookkit-$system-x86_64.tar.gz ;;
    aarch64 | arm64) archive=hookkit-$system-aarch64.tar.gz ;;
    *) fail "there is no release for $(uname -m); use --source" ;;
  esac
  fetch "$archive"
  fetch "$archive.sha256"
  read -r expected _ <"$stage/$archive.sha256" || true
  actual=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$stage/$archive")
  [ "${actual%% *}" = "$expected" ] || fail "$archive does not match its checksum; nothing was installed"
  (cd "$stage" && tar -xzof "$archive")
}

stage_source() {
  command -v cargo >/dev/null || fail "building from source needs Rust's cargo on PATH"
  case $source in
    *://*) set -- --git "$source" hookkit ;;
    *) set -- --path "$source/crates/hookkit" ;;
  esac
  # With the folder on PATH, cargo does not advise adding it.
  PATH=$PATH:$stage/hookkit/bin cargo install --locked --root "$stage/hookkit" "$@"
}

install_programs() {
  mkdir -p -- "$dir"
  # Beside the destination, so that each program is swapped in one step, even while hooks run.
  stage=$(mktemp -d "$dir/.hookkit.XXXXXX")
  trap 'rm -rf "$stage"' EXIT
  trap 'exit 1' HUP INT TERM
  if [ -n "$source" ]; then stage_source; else stage_release; fi

  version=$("$stage/hookkit/bin/hookkit" --version) || fail "hookkit does not run on this system"
  (cd "$stage/hookkit/bin" && printf '%s\n' *) >"$receipt"
  mv -f "$stage"/hookkit/bin/* "$dir"
  printf 'Installed %s in %s\n' "$version" "$dir"

  found=$(command -v hookkit) || found=
  case :$PATH: in
    *:"$dir":* | *:"$dir"/:*)
      [ "${found%/*}" = "$dir" ] || [ "${found%//*}" = "$dir" ] ||
        printf 'Another hookkit comes first on your PATH: %s\n' "$found"
      ;;
    *)
      printf 'That folder is not on your PATH. Add this line to your shell'\''s start-up file:\n'
      # shellcheck disable=SC2016 # $PATH is for the user's shell to expand.
      printf '  export PATH="%s:$PATH"\n' "$(printf %s "$dir" | sed 's/["$`\\]/\\&/g')"
      ;;
  esac
}

remove_programs() {
  [ -f "$receipt" ] || fail "this script has installed nothing in $dir; name the folder with --dir"
  # A guard that is registered but missing blocks the agent's tools.
  "$dir/hookkit" uninstall --all --everywhere || fail "the programs stay until the settings are clear"
  while read -r program; do rm -f -- "$dir/$program"; done <"$receipt"
  rm -f -- "$receipt"
  printf 'Removed hookkit from %s. Your config and undo store are kept.\n' "$dir"
}

# Nothing runs until the last line, so a download that is cut short does nothing.
main() {
  dir=${HOME:-}/.local/bin source='' uninstall=''
  left=$#
  while [ "$left" -gt 0 ]; do
    word=$1 left=$((left - 1))
    shift
    case $word in
      --from=* | --source=* | --dir=*) value=${word#*=} word=${word%%=*} ;;
      --from | --source | --dir)
        [ "$left" -gt 0 ] || fail "$word needs a value"
        value=$1 left=$((left - 1))
        shift
        ;;
    esac
    case $word in
      --from) release=$value ;;
      --source) source=$value ;;
      --dir) dir=${value%/} ;;
      --uninstall) uninstall=yes ;;
      -h | --help) usage && return ;;
      *) set -- "$@" "$word" ;;
    esac
  done
  case $dir in /*) ;; *) dir=$PWD/$dir ;; esac
  receipt=$dir/.hookkit-programs

  if [ -n "$uninstall" ]; then
    [ $# -eq 0 ] || fail "--uninstall removes everything; for one hook, use: hookkit uninstall $1"
    remove_programs
    return
  fi
  if [ -z "$release$source" ]; then
    source=$(dirname -- "$0")/..
    if [ ! -f "$0" ] || [ ! -f "$source/crates/hookkit/Cargo.toml" ]; then
      fail "say where hookkit is, with --from or --source"
    fi
  fi
  install_programs
  if [ $# -gt 0 ]; then
    "$dir/hookkit" install "$@"
  else
    echo 'Next: hookkit install protect-files block-rm'
  fi
}

main "$@"
