#!/bin/sh
# Installs PostgreSQL's server programs for the embedded database, unless usable ones are there
# already. It creates no cluster and starts no service.
#
#   macOS                                  Homebrew
#   Debian 12+, Ubuntu 24.04+, with root   apt
#   Any other Linux, or no root            conda-forge
#
# The versions and the places searched are those of internal/postgres/embedded/binaries.go.
set -eu

cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
. scripts/toolchain.sh

oldest=15
newest=18

# The server never runs as root, so root's copy goes where other accounts can read it.
conda_prefix=${XDG_DATA_HOME:-${HOME:-}/.local/share}/approvald-postgres
if is_root; then conda_prefix=/opt/approvald-postgres; fi

# For the same reason, a copy that only root can reach does not count.
as_server() {
	if is_root && has setpriv; then setpriv --reuid=65534 --regid=65534 --clear-groups env "$@"; else "$@"; fi
}

is_usable() {
	program=$(readlink -f "$1/postgres") && [ -x "${program%/*}/initdb" ] || return 1
	major=$(as_server "$program" --version 2>/dev/null | sed -n 's/.*(PostgreSQL) \([0-9]*\).*/\1/p')
	[ "${major:-0}" -ge "$oldest" ] && [ "$major" -le "$newest" ]
}

is_installed() (
	IFS=:
	for dir in $PATH "$(pg_config --bindir 2>/dev/null)" /usr/lib/postgresql/*/bin /usr/pgsql-*/bin \
		/opt/homebrew/opt/postgresql@*/bin /usr/local/opt/postgresql@*/bin /home/linuxbrew/.linuxbrew/opt/postgresql@*/bin \
		/Applications/Postgres.app/Contents/Versions/*/bin /opt/approvald-postgres/bin "$conda_prefix/bin"; do
		if is_usable "$dir"; then return 0; fi
	done
	return 1
)

apt_has_supported() {
	apt_update
	major=$(LC_ALL=C apt-cache policy postgresql | sed -n 's/^ *Candidate: \([0-9]*\).*/\1/p')
	[ "${major:-0}" -ge "$oldest" ] && [ "$major" -le "$newest" ]
}

# Debian's package creates and starts a cluster on port 5432 unless told not to.
# The instruction is withdrawn afterwards, so later installs behave as usual.
install_with_apt() (
	override=/etc/postgresql-common/createcluster.d/approvald-install.conf
	trap 'as_root rm -f "$override"' EXIT
	trap 'exit 1' HUP INT TERM
	as_root mkdir -p "${override%/*}"
	echo 'create_main_cluster = false' | as_root tee "$override" >/dev/null
	apt_install postgresql
)

if [ -n "${APPROVALD_POSTGRES_BIN_DIR:-}" ]; then
	# approvald looks nowhere else, so installing would not help.
	is_usable "$APPROVALD_POSTGRES_BIN_DIR" ||
		fail "APPROVALD_POSTGRES_BIN_DIR ($APPROVALD_POSTGRES_BIN_DIR) has no usable PostgreSQL $oldest to $newest. Correct or unset it."
	exit
fi
if is_installed; then exit; fi

say "found no PostgreSQL $oldest to $newest. To use your own, install its server programs, or set APPROVALD_DATABASE_URL."
if is_macos; then
	brew_install "postgresql@$newest"
elif can_use_apt && apt_has_supported; then
	install_with_apt
else
	(umask 022 && conda_install "$conda_prefix" postgresql "$newest")
fi
is_installed || fail "what was installed is not a usable PostgreSQL $oldest to $newest. https://www.postgresql.org/download/ has packages."
