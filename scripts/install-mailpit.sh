#!/bin/sh
# Installs mailpit, the mail server that the tests send to, into .cache/.
set -eu

cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
. scripts/toolchain.sh

need_go_program mailpit 1.30.1 github.com/axllent/mailpit
