#!/bin/sh
# Runs ruff, mypy, ESLint and tsc on the examples and the tests' other JavaScript and Python, and installs them first if need be.
set -eu

cd "$(dirname "$0")/.."
scripts/install-test-deps.sh --lint
cache="$PWD/.cache"
PATH="$cache/python-lint/bin:$cache/node/bin:$PWD/examples/.lint/node_modules/.bin:$PATH"

run() {
	echo "lint-examples: $1 $2" >&2
	"$@"
}

cd examples
run ruff check --quiet --no-cache --config .lint/ruff.toml langchain-python tutorial
run ruff format --quiet --no-cache --config .lint/ruff.toml --diff langchain-python tutorial
run mypy --strict --no-error-summary --cache-dir "$cache/mypy" \
	--python-executable "$cache/python-main/bin/python" langchain-python
# Apart, because langchain-python has an approvald.py of its own.
run env MYPYPATH=../sdk/python/src mypy --strict --no-error-summary --follow-imports silent --cache-dir "$cache/mypy" \
	--python-executable "$cache/python-main/bin/python" tutorial
run eslint langchain-js tool-server-js --config .lint/eslint.config.js --max-warnings 0
run tsc --project .lint
cd ..
run eslint test/mcp/testdata test/e2e/testdata/oauth test/peers/langgraph --config examples/.lint/eslint.config.js --max-warnings 0

cd test/mcp/testdata
run ruff check --quiet --no-cache --config ../../../examples/.lint/ruff.toml ./*.py
run ruff format --quiet --no-cache --config ../../../examples/.lint/ruff.toml --diff ./*.py
# Each major version of the MCP SDK is in another environment. The frameworks would take too long to check.
run mypy --strict --no-error-summary --cache-dir "$cache/mypy" \
	--python-executable "$cache/python-main/bin/python" ./*2.py
run mypy --strict --no-error-summary --cache-dir "$cache/mypy-mcp1" \
	--python-executable "$cache/python-crewai/bin/python" ./*1.py
