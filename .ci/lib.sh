# shellcheck shell=bash
# Shared by the CI scripts: where tools go, and installers that do nothing the second time.
set -euo pipefail

export HOOKKIT_TOOLS=${HOOKKIT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/hookkit-tools}
mkdir -p "$HOOKKIT_TOOLS"

# retry COMMAND...: registries fail now and then.
retry() {
  "$@" || { sleep 5 && "$@"; } || { sleep 20 && "$@"; }
}

# once NAME COMMAND ARG...: runs `COMMAND FOLDER ARG...` to fill $HOOKKIT_TOOLS/NAME, unless the
# same command has already done so.
once() (
  folder=$HOOKKIT_TOOLS/$1
  shift
  exec 9>"$folder.lock"
  flock 9
  [[ -f $folder/.installed && $(<"$folder/.installed") == "$*" ]] && exit
  echo "installing $folder" >&2
  rm -rf "$folder"
  "$1" "$folder" "${@:2}" 9>&-
  echo "$*" >"$folder/.installed"
)

# npm_install NAME PACKAGE@VERSION...
npm_install() { once "$1" from_npm "${@:2}"; }
from_npm() {
  mkdir -p "$1"
  retry npm install --prefix "$1" --no-audit --no-fund --save-exact --loglevel=error "${@:2}"
}

# pip_install NAME PACKAGE==VERSION...
pip_install() { once "$1" from_pypi "${@:2}"; }
from_pypi() {
  python3 -m venv "$1"
  retry "$1/bin/pip" install --quiet "${@:2}"
}

# conda_install NAME PACKAGE=VERSION...
conda_install() { once "$1" from_conda_forge "${@:2}"; }
from_conda_forge() {
  retry micromamba create --yes --quiet --prefix "$1" --channel conda-forge "${@:2}"
}

# apt_install PACKAGE...: installs system-wide, so it needs root if anything is missing.
apt_install() (
  states=$(dpkg-query --show --showformat='${db:Status-Status}\n' "$@" 2>&1 | sort -u) || true
  [[ $states == installed ]] && exit
  exec 9>"$HOOKKIT_TOOLS/apt.lock"
  flock 9
  export DEBIAN_FRONTEND=noninteractive
  retry apt-get update -qq 9>&-
  retry apt-get install -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "$@" >/dev/null 9>&-
)
