#!/usr/bin/env bash
# Codex. The slower hosts are in .ci/extras.
source "$(dirname "$0")/../lib.sh"

npm_install codex --ignore-scripts @openai/codex@0.183.0
