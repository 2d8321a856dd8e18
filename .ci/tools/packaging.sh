#!/usr/bin/env bash
# What builds and fetches a release.
source "$(dirname "$0")/../lib.sh"

apt_install curl
pip_install maturin maturin==1.17.3
