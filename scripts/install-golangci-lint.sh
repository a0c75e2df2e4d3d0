#!/bin/sh
# Installs golangci-lint into .cache/.
set -eu

cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
. scripts/toolchain.sh

need_go_program golangci-lint 2.12.2 github.com/golangci/golangci-lint/v2/cmd/golangci-lint
