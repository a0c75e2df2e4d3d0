# shellcheck shell=sh
# Functions that install Python, Node.js and their packages. Source it from the repository's root.
#
# Everything goes in .cache/ or a node_modules/, except that a missing Python or Node.js comes
# from Homebrew or apt when micromamba is not on PATH. What is up to date is left alone.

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

conda_env() {
	prefix=$1
	shift
	say "installing $* from conda-forge into $prefix"
	rm -rf "$prefix"
	micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

as_root() {
	if [ "$(id -u)" -eq 0 ]; then
		"$@"
	elif has sudo; then
		sudo "$@"
	else
		fail "'$*' needs root. Run it as root, or put micromamba on PATH, which needs none."
	fi
}

apt_install() {
	say "installing $* with apt"
	as_root apt-get update -qq
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Takes a Homebrew formula, then the apt packages that stand for it.
system_install() {
	formula=$1
	shift
	if has brew; then
		say "installing $formula with Homebrew"
		HOMEBREW_NO_ANALYTICS=1 brew install "$formula"
		PATH="$(brew --prefix "$formula")/bin:$PATH"
	elif has apt-get; then
		apt_install "$@"
	else
		fail "found no micromamba, Homebrew or apt to install $formula with. Install it and try again."
	fi
}

# The frameworks need 3.11 or later, and CrewAI stops at 3.13. Debian ships ensurepip apart.
find_python() {
	for python in "$cache/python-base/bin/python" python3.12 python3.13 python3.11 python3; do
		if "$python" -c 'import ensurepip, sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null; then
			return 0
		fi
	done
	return 1
}

need_python() {
	if find_python; then return; fi
	if has micromamba; then
		conda_env "$cache/python-base" python=3.12
	else
		system_install python@3.12 python3 python3-venv
	fi
	find_python || fail "this needs Python 3.11 to 3.13. Install it, or put micromamba on PATH."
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
	dir=$1 requirements=$2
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

# Mastra and Vercel AI need 22.
has_node() {
	has npm && node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' 2>/dev/null
}

# The tests look for Node.js in .cache/node/bin before PATH.
use_node() {
	mkdir -p "$cache/node/bin"
	ln -sf "$1" "$cache/node/bin/node"
	hash -r
}

install_node() {
	rm -rf "$cache/node"
	hash -r
	if has micromamba; then
		conda_env "$cache/node" nodejs=22
		hash -r
		return
	fi
	system_install node nodejs npm
	if has_node; then
		use_node "$(command -v node)"
		return
	fi
	# Debian 12 and Ubuntu 24.04 stop at Node.js 18.
	package="node-$(node -p 'process.platform + "-" + process.arch')"
	say "Node.js $(node --version) is too old: installing $package 22 with npm into $cache/node"
	npm install --ignore-scripts --no-audit --no-fund --prefix "$cache/node" "$package@22"
	use_node "$cache/node/node_modules/$package/bin/node"
}

node_modules() {
	if is_current "$1/node_modules" "$1/package-lock.json"; then return; fi
	say "installing the npm packages of $1"
	(cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error)
	mark_current "$1/node_modules" "$1/package-lock.json"
}

need_node() {
	has_node || install_node
	has_node || fail "this needs Node.js 22 or later, with npm. Install it, or put micromamba on PATH."
}

mkdir -p "$cache"
