#!/usr/bin/env bash
# Linters for the scripts and workflows.
source "$(dirname "$0")/../lib.sh"

conda_install shell-linters shellcheck=0.11.0 actionlint=1.7.12
pip_install python-linters ruff==0.17.8 mypy==2.5.0
