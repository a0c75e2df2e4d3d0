#!/bin/sh
# Installs what is in dist/, and this commit by `go install`, outside the checkout, and uses each as a newcomer would.
set -eu

cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
. scripts/toolchain.sh

checkout=$PWD
module=$(go list -m)
version=$(cat internal/platform/version/VERSION)
name="approvald_${version}_$(go env GOHOSTOS)_$(go env GOHOSTARCH)"
[ -f "dist/$name.tar.gz" ] || fail "dist/$name.tar.gz is missing. Run 'make dist'."

# The path is short, for the database's socket, and open, for the account that PostgreSQL gets under root.
work=$(mktemp -d /tmp/approvald-dist.XXXXXX)
chmod 755 "$work"
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

check_archive() {
	say "the archive"
	tar -xzf "$checkout/dist/$name.tar.gz"
	case $("$name/approvald" version) in
	"approvald $version"[\ +]*) ;;
	*) fail "the archive's program does not report $version" ;;
	esac
	"$checkout/scripts/first-approval.sh" "$work/$name/approvald" "$work/archive-data"
}

# Git takes the module's own URL to mean a tagged clone. A module cache of its own keeps that tag out of the real one.
check_go_install() {
	say "go install"
	git init --quiet --bare origin.git
	git -C origin.git fetch --quiet --no-tags --update-shallow "$checkout" HEAD:refs/heads/main
	git -C origin.git symbolic-ref HEAD refs/heads/main
	git -C origin.git -c tag.gpgSign=false tag "v$version" main
	env GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1 \
		GIT_CONFIG_KEY_0="url.file://$work/origin.git.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
		GOPRIVATE="$module" GOPROXY="file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)" \
		GOMODCACHE="$work/modules" GOBIN="$work/bin" CGO_ENABLED=0 \
		go install -trimpath "$module/cmd/approvald@v$version"
	reported=$(bin/approvald version)
	case $reported in
	"approvald $version "*) ;;
	*) fail "the installed program reports '$reported', and not $version" ;;
	esac
	"$checkout/scripts/first-approval.sh" "$work/bin/approvald" "$work/installed-data"
}

# The environment has only what the wheel declares, and pip confirms that it is enough.
check_wheel() {
	say "the wheel"
	printf 'pip\nhttpx\n' >requirements.txt
	python_env "$work/python" "$work/requirements.txt"
	python/bin/python -m pip install --quiet --disable-pip-version-check --root-user-action=ignore --no-index \
		"$checkout/dist/approvald-$version-py3-none-any.whl"
	python/bin/python -I -c '
import importlib.metadata, sys
from approvald import Client
assert importlib.metadata.version("approvald") == sys.argv[1]' "$version"
}

check_npm_package() {
	say "the npm package"
	mkdir project
	cd project
	echo '{"private": true, "type": "module"}' >package.json
	npm install --ignore-scripts --no-audit --no-fund --loglevel=error "$checkout/dist/approvald-$version.tgz" >/dev/null
	node --input-type=module -e '
import { Client } from "approvald";
import { accessSync, readFileSync } from "node:fs";
const { exports } = JSON.parse(readFileSync("node_modules/approvald/package.json"));
for (const entry of Object.values(exports)) {
  for (const file of typeof entry === "string" ? [entry] : Object.values(entry)) accessSync(`node_modules/approvald/${file}`);
}'
}

need_node
(cd dist && sha256 -c SHA256SUMS)
cd "$work"
check_archive
check_go_install
check_wheel
check_npm_package
say "all four work"
