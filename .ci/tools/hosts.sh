#!/usr/bin/env bash
# Hosts other than Claude Code: Codex, and with the argument `all`, the slower ones too.
source "$(dirname "$0")/../lib.sh"

npm_install codex --ignore-scripts @openai/codex@0.169.0
conda_install node22 nodejs=22

if [[ ${1:-} == all ]]; then
  npm_install gemini --ignore-scripts @google/gemini-cli@0.61.0
  npm_install qwen --ignore-scripts @qwen-code/qwen-code@0.24.4
  npm_install copilot --ignore-scripts @github/copilot@1.0.102
fi
