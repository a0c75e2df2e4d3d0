#!/bin/sh
# Installs what the tests need: Python, Node.js, the agent frameworks, jose, MCP clients and servers, mailpit and PgBouncer.
# With --lint it also installs the examples' linters.
set -eu

cd "$(dirname "$0")/.."
. scripts/toolchain.sh

case "$*" in
"" | --lint) ;;
*) fail "usage: $0 [--lint]" ;;
esac

scripts/install-mailpit.sh
need_pgbouncer
need_curl_and_openssl
need_node
framework_envs
node_modules sdk/typescript
node_modules examples/langchain-js
node_modules examples/tool-server-js
node_modules test/e2e/testdata/langgraph-1.4
node_modules test/mcp/testdata
node_modules test/e2e/testdata/oauth

if [ "$*" = --lint ]; then
	python_env "$cache/python-lint" examples/.lint/requirements.txt
	node_modules examples/.lint
	node_modules test/peers/langgraph
fi
