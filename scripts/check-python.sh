#!/usr/bin/env bash
# Lints and type-checks the Python code, with tools that it installs on first use. `--fix` also formats.
set -euo pipefail
cd "$(dirname "$0")/.."

pins=(ruff==0.17.8 mypy==2.5.0 ast_serialize==0.13.1 librt==0.17.0 mypy_extensions==1.2.0 pathspec==1.1.1 typing_extensions==4.16.0)
tools="${FIRSTFAULT_LAB_CACHE:-$HOME/.cache/firstfault-lab}/python-checks-$(echo "${pins[*]}" | cksum | cut -d' ' -f1)"
if [ ! -e "$tools/.installed" ]; then
  python3 -m pip install --quiet --root-user-action ignore --disable-pip-version-check --no-deps --upgrade --target "$tools" "${pins[@]}"
  touch "$tools/.installed"
fi

if [ "${1:-}" = --fix ]; then
  "$tools/bin/ruff" check --no-cache --fix-only .
  "$tools/bin/ruff" format --no-cache .
fi
"$tools/bin/ruff" check --no-cache .
"$tools/bin/ruff" format --no-cache --diff .
PYTHONPATH="$tools" python3 -m mypy --strict
