#!/bin/sh
# Builds a release into dist/: an archive for each platform, the two SDK packages, and SHA256SUMS.
# PLATFORMS narrows the list, as in PLATFORMS=linux/amd64. Windows is compiled, but not shipped.
set -eu

cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
. scripts/toolchain.sh

platforms=${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64}
version=$(cat internal/platform/version/VERSION)
stage="$cache/dist"
out="$stage/out"

build_program() {
	os=${1%/*} arch=${1#*/}
	name="approvald_${version}_${os}_$arch"
	say "building for $1"
	mkdir "$stage/$name"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -buildvcs=auto -ldflags='-s -w' -o "$stage/$name/" ./cmd/approvald
	if [ "$os" = windows ]; then return; fi
	cp -R LICENSE README.md CHANGELOG.md docs "$stage/$name/"
	mkdir "$stage/$name/api"
	cp api/openapi.yaml "$stage/$name/api/"
	pack "$name"
}

# The archive names no account of this machine's, and on macOS holds no resource forks.
pack() {
	case $(tar --version) in
	*GNU*) owner="--owner=0 --group=0" ;;
	*) owner="--uid=0 --gid=0" ;;
	esac
	chmod -R u=rwX,go=rX "$stage/$1"
	# shellcheck disable=SC2086 # one word for each option
	COPYFILE_DISABLE=1 tar -czf "$out/$1.tar.gz" --numeric-owner $owner -C "$stage" "$1"
}

build_python_sdk() {
	say "building the Python SDK"
	grep '^flit-core' sdk/python/tests/envs/main.txt >"$cache/python-dist.txt"
	python_env "$cache/python-dist" "$cache/python-dist.txt"
	(cd sdk/python && "$cache/python-dist/bin/python" -m flit_core.wheel --outdir "$out" >/dev/null)
}

# It packs a copy, to add the licence and to leave out whatever an earlier build left in dist/.
build_typescript_sdk() {
	say "building the TypeScript SDK"
	need_node
	node_modules sdk/typescript
	mkdir "$stage/npm"
	cp LICENSE sdk/typescript/package.json "$stage/npm/"
	sdk/typescript/node_modules/.bin/tsc --project sdk/typescript --outDir "$stage/npm/dist"
	(cd "$stage/npm" && npm pack --ignore-scripts --loglevel=error --pack-destination "$out" >/dev/null)
}

for platform in $platforms; do
	case $platform in
	linux/?* | darwin/?* | windows/?*) ;;
	*) fail "PLATFORMS has '$platform'. Use OS/ARCH, such as linux/amd64, for linux, darwin or windows." ;;
	esac
done
scripts/sync-version.sh --check
rm -rf "$stage" dist
mkdir -p "$out"

build_python_sdk
build_typescript_sdk
for platform in $platforms; do build_program "$platform"; done
(cd "$out" && sha256 approvald* >SHA256SUMS)
chmod 644 "$out"/* # The wheel is made for its owner alone.

mv "$out" dist # Only a whole release is ever there.
rm -rf "$stage"
cat dist/SHA256SUMS
