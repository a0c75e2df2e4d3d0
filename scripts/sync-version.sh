#!/bin/sh
# Copies the number in internal/platform/version/VERSION into the SDKs' manifests, whose tools need it spelt out.
# With --check it changes nothing, and fails if one differs.
set -eu

cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
. scripts/toolchain.sh

case "$*" in
"" | --check) mode=$* ;;
*) fail "usage: $0 [--check]" ;;
esac

version=$(cat internal/platform/version/VERSION)
# Go, pip and npm all spell a pre-release differently.
echo "$version" | grep -Eqx '(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){2}' ||
	fail "internal/platform/version/VERSION is '$version'. Use MAJOR.MINOR.PATCH, such as 1.2.0."

# Takes a file, and the sed script that puts the number in it.
sync() {
	sed "$2" "$1" >"$cache/synced"
	if cmp -s "$cache/synced" "$1"; then return; fi
	[ "$mode" != --check ] || fail "$1 does not have the version $version. Run scripts/sync-version.sh."
	cat "$cache/synced" >"$1"
}

sync sdk/python/pyproject.toml "s/^version = .*/version = \"$version\"/"
for file in sdk/typescript/package.json sdk/typescript/package-lock.json; do
	sync "$file" "/\"name\": \"approvald\",/{n;s/\"version\": \".*\"/\"version\": \"$version\"/;}"
done
