#!/bin/sh
# Runs the Go packages that use the database on another set-up, which it installs if need be.
#
#   scripts/test-database.sh pgbouncer|postgres-18 [flags for go test]
set -eu

cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
. scripts/toolchain.sh

use_pgbouncer() {
	PATH="$PATH:/usr/sbin"
	need_pgbouncer
	APPROVALD_TEST_PGBOUNCER=$(command -v pgbouncer)
	export APPROVALD_TEST_PGBOUNCER
	say "testing through $(pgbouncer --version | head -n 1), in transaction mode"
}

use_postgres_18() {
	prefix="$cache/postgres-18"
	# Under root the server runs as another account, which may be shut out of this directory.
	if is_root; then prefix=/opt/approvald-postgres-18; fi
	(umask 022 && conda_install "$prefix" postgresql 18)
	export APPROVALD_POSTGRES_BIN_DIR="$prefix/bin"
	say "testing on $("$prefix/bin/postgres" --version)"
}

database_packages() {
	go list -test -tags e2e -f '{{.ImportPath}} {{.Deps}}' ./... |
		sed -En 's,^([^ ]*)\.test .*/(kit/pgtest|postgres/embedded)[] ].*,\1,p'
}

case ${1:-} in
pgbouncer) use_pgbouncer ;;
postgres-18) use_postgres_18 ;;
*) fail "name the set-up: pgbouncer or postgres-18" ;;
esac
shift

unset APPROVALD_TEST_DATABASE_URL
packages=$(database_packages)
[ -n "$packages" ] || fail "found no package that uses the database"
# shellcheck disable=SC2086 # one word for each package
go test -count=1 -vet=off -tags e2e -timeout 30m "$@" $packages
