#!/usr/bin/env bash
# PowerShell 7.
source "$(dirname "$0")/../lib.sh"

conda_install powershell powershell=7.6.6
# The packaged launcher script breaks when it is run through a link.
ln -sf ../powershell/pwsh "$HOOKKIT_TOOLS/powershell/bin/pwsh"
