#!/bin/sh
# Installs PostgreSQL's server programs for the embedded database, unless usable
# ones are there already. It creates no cluster and starts no service.
#
# The versions and the places searched are those of internal/postgres/embedded/binaries.go.
set -eu

oldest=15
newest=18

say() { printf 'install-postgres: %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }
is_root() { [ "$(id -u)" -eq 0 ]; }
supported() { [ -n "$1" ] && [ "$1" -ge "$oldest" ] && [ "$1" -le "$newest" ]; }

run() {
	say "running: $*"
	"$@"
}

# Root's copy goes where the unprivileged account that runs the server can read it.
conda_prefix() {
	if is_root; then
		echo /opt/approvald-postgres
		return
	fi
	case ${XDG_DATA_HOME:-} in
	/*) echo "$XDG_DATA_HOME/approvald-postgres" ;;
	*) echo "${HOME:-}/.local/share/approvald-postgres" ;;
	esac
}

candidates() {
	printf '%s\n' "$PATH" | tr : '\n' | grep '^/' || true
	pg_config --bindir 2>/dev/null || true
	version=$newest
	while [ "$version" -ge "$oldest" ]; do
		printf '%s\n' \
			"/usr/lib/postgresql/$version/bin" \
			"/usr/pgsql-$version/bin" \
			"/opt/homebrew/opt/postgresql@$version/bin" \
			"/usr/local/opt/postgresql@$version/bin" \
			"/home/linuxbrew/.linuxbrew/opt/postgresql@$version/bin" \
			"/Applications/Postgres.app/Contents/Versions/$version/bin"
		version=$((version - 1))
	done
	printf '%s\n' /opt/approvald-postgres/bin "$(conda_prefix)/bin"
}

# The server never runs as root, so a copy that only root can reach does not count.
as_server() {
	if is_root && has setpriv; then
		setpriv --reuid=65534 --regid=65534 --clear-groups env "$@"
	else
		"$@"
	fi
}

usable() {
	[ -x "$1/postgres" ] || return 1
	program=$(readlink -f "$1/postgres" 2>/dev/null) || program=$1/postgres
	[ -x "${program%/*}/initdb" ] || return 1
	supported "$(as_server "$program" --version 2>/dev/null | sed -n 's/.*(PostgreSQL) \([0-9]*\).*/\1/p')"
}

installed() {
	while IFS= read -r dir; do
		if usable "$dir"; then return 0; fi
	done <<-END
		$(candidates)
	END
	return 1
}

# sudo may ask for a password only when someone is there to type it.
can_be_root() {
	is_root && return
	has sudo || return 1
	sudo -n true 2>/dev/null || { [ -t 0 ] && say "apt needs root" && sudo -v; }
}

as_root() {
	if is_root; then run "$@"; else run sudo "$@"; fi
}

apt_install() {
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends \
		-o DPkg::Lock::Timeout=120 "$@"
}

apt_version() {
	apt-cache search --names-only '^postgresql-[0-9]+$' | sed -n 's/^postgresql-\([0-9]*\) .*/\1/p' | sort -rn |
		while read -r version; do
			if supported "$version"; then echo "$version" && break; fi
		done
}

# Debian's package creates and starts a cluster on port 5432 unless told not to.
# The instruction is withdrawn afterwards, so later installs behave as usual.
without_default_cluster() (
	override=/etc/postgresql-common/createcluster.d/approvald-install.conf
	trap 'as_root rm -f "$override"' EXIT
	trap 'exit 1' HUP INT TERM
	as_root mkdir -p "${override%/*}" &&
		echo 'create_main_cluster = false' | as_root tee "$override" >/dev/null &&
		"$@"
)

install_with_apt() {
	has apt-get && can_be_root || return 1
	as_root apt-get update -q || say "going on with the package lists at hand"
	version=$(apt_version)
	if [ -z "$version" ]; then
		say "apt offers no PostgreSQL $oldest to $newest"
		return 1
	fi
	# pgbench is in one or the other, depending on the release.
	without_default_cluster apt_install "postgresql-$version" "postgresql-client-$version"
}

install_with_homebrew() {
	has brew && ! is_root || return 1
	run env HOMEBREW_NO_ANALYTICS=1 brew install "postgresql@$newest"
}

install_with_micromamba() (
	has micromamba || return 1
	umask 022
	run micromamba create -y -q -p "$(conda_prefix)" --override-channels -c conda-forge \
		"postgresql>=$oldest,<$((newest + 1))"
)

explain() {
	cat >&2 <<-END
		install-postgres: could not install PostgreSQL $oldest to $newest. Run one of these, then try again:
		  Debian 12, Ubuntu 24.04 or later:  sudo apt-get install postgresql
		  Fedora:                            sudo dnf install postgresql-server postgresql-contrib
		  macOS:                             brew install postgresql@$newest
		  without root:                      micromamba create -p "$(conda_prefix)" -c conda-forge postgresql=$newest
		Or set APPROVALD_POSTGRES_BIN_DIR to an existing installation's bin directory.
	END
}

main() {
	if [ -n "${APPROVALD_POSTGRES_BIN_DIR:-}" ]; then
		# approvald looks nowhere else, so installing would not help.
		usable "$APPROVALD_POSTGRES_BIN_DIR" && return
		say "APPROVALD_POSTGRES_BIN_DIR ($APPROVALD_POSTGRES_BIN_DIR) has no usable PostgreSQL $oldest to $newest: correct or unset it"
		return 1
	fi
	installed && return
	say "found no PostgreSQL $oldest to $newest server programs; installing them"
	for installer in apt homebrew micromamba; do
		if "install_with_$installer" && installed; then
			say "installed PostgreSQL with $installer"
			return
		fi
	done
	explain
	return 1
}

main
