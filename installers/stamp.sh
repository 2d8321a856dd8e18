#!/usr/bin/env bash
# Writes copies of the install scripts that know their release's address: stamp.sh URL FOLDER
set -euo pipefail
url=${1:?needs the URL of the release} out=${2:?needs a folder}
[[ $url =~ ^[A-Za-z0-9:/._+%-]+$ ]] || { echo "error: $url is not a plain URL" >&2 && exit 1; }

here=$(dirname "$0")
sed "s|^release=$|release=$url|" "$here/install.sh" >"$out/install.sh"
sed "s|^\(\[string\] .release = \)''$|\1'$url'|" "$here/install.ps1" >"$out/install.ps1"
