# shellcheck shell=sh
# Functions that install tools and packages. Source it from the repository's root.
#
# What is already there is left alone. What is missing has one source:
#   Node.js, Python          conda-forge, into .cache/
#   golangci-lint, mailpit   `go install`, or conda-forge on Linux x86-64 with micromamba, into .cache/
#   PgBouncer, Chromium      Homebrew on macOS, and apt elsewhere
#   uv, libraries            PyPI and npm, into .cache/ or a node_modules/

cache="$PWD/.cache"
PATH="$cache/node/bin:$PATH"

say() { echo "${0##*/}: $*" >&2; }
fail() { say "$*" && exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }
sha256() { if has sha256sum; then sha256sum "$@"; else shasum -a 256 "$@"; fi; }

# An installation records what it was made from, last of all, so an interrupted one is redone.
# The path counts too: a Python environment cannot be moved.
fingerprint() { echo "$PWD $(cksum <"$1")"; }
is_current() { [ "$(cat "$1/.installed-from" 2>/dev/null)" = "$(fingerprint "$2")" ]; }
mark_current() { fingerprint "$2" >"$1/.installed-from"; }

is_root() { [ "$(id -u)" -eq 0 ]; }
is_macos() { [ "$(uname)" = Darwin ]; }
as_root() { if is_root; then "$@"; else sudo "$@"; fi; }
can_use_apt() { has apt-get && as_root true 2>/dev/null; }

# Takes a directory, a package and its version. It needs no root.
conda_install() {
	if ls "$1/conda-meta/$2-$3"[.-]*.json >/dev/null 2>&1; then return; fi
	has micromamba || fail "this needs $2 $3 from conda-forge. Install micromamba (https://mamba.readthedocs.io), and try again."
	say "installing $2 $3 from conda-forge into $1"
	rm -rf "$1"
	micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "$2=$3"
	hash -r
}

# One broken third-party source fails the update, and need not stop an installation.
apt_update() { as_root apt-get update -qq || true; }

apt_install() {
	can_use_apt || fail "this needs $*. Install that with your system's packages, and try again."
	say "installing $* with apt"
	apt_update
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=120 "$@"
}

brew_install() {
	has brew || fail "this needs $1. Install it, or install Homebrew (https://brew.sh), and try again."
	say "installing $1 with Homebrew"
	HOMEBREW_NO_ANALYTICS=1 brew install "$1"
}

# Takes a Go program's name, version and package. conda-forge's build takes seconds where compiling
# takes minutes, but only its builds for Linux on x86-64 are relied on.
need_go_program() {
	if has micromamba && [ "$(uname -sm)" = "Linux x86_64" ]; then
		conda_install "$cache/$1" "$1" "$2"
	elif ! go version -m "$cache/$1/bin/$1" 2>/dev/null | grep -q "^.mod.*v$2"; then
		say "compiling $1 $2 into $cache/$1"
		GOBIN="$cache/$1/bin" go install "$3@v$2"
	fi
}

# The manual's examples use these. macOS has both.
need_curl_and_openssl() {
	if ! has curl || ! has openssl; then apt_install curl openssl; fi
}

need_pgbouncer() {
	if has pgbouncer || [ -x /usr/sbin/pgbouncer ]; then return; fi
	if is_macos; then brew_install pgbouncer; else apt_install pgbouncer; fi
}

# The frameworks need 3.11 or later, and CrewAI stops at 3.13. Debian ships ensurepip apart.
need_python() {
	python=python3
	if "$python" -c 'import ensurepip, sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null; then return; fi
	conda_install "$cache/python-base" python 3.12
	python="$cache/python-base/bin/python"
}

# uv installs the frameworks' hundreds of packages in seconds, where pip takes minutes.
uv() {
	if [ ! -x "$cache/uv/bin/uv" ]; then
		need_python
		"$python" -m venv --clear "$cache/uv"
		"$cache/uv/bin/python" -m pip install --quiet --disable-pip-version-check uv==0.14.0
	fi
	UV_SYSTEM_CERTS=1 UV_PYTHON_DOWNLOADS=never "$cache/uv/bin/uv" --quiet "$@"
}

python_env() {
	dir=$1
	requirements=$2
	if is_current "$dir" "$requirements"; then return; fi
	say "installing $requirements into $dir"
	need_python
	"$python" -m venv --clear --without-pip "$dir"
	uv pip install --python "$dir/bin/python" --requirement "$requirements"
	mark_current "$dir" "$requirements"
}

# The frameworks conflict, so they are spread over the environments in sdk/python/tests/envs.
framework_envs() {
	for name in main crewai langcrew; do
		python_env "$cache/python-$name" "sdk/python/tests/envs/$name.txt"
	done
}

# Mastra and Vercel AI need 22. The tests, too, look in .cache/node/bin before PATH.
need_node() {
	if has npm && node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' 2>/dev/null; then return; fi
	conda_install "$cache/node" nodejs 22
}

node_modules() {
	if is_current "$1/node_modules" "$1/package-lock.json"; then return; fi
	say "installing the npm packages of $1"
	(cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error)
	mark_current "$1/node_modules" "$1/package-lock.json"
}

mkdir -p "$cache"
