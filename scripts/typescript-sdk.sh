#!/bin/sh
# Tests or lints the TypeScript SDK, and installs what that needs first. The tests need bin/approvald.
#
#   scripts/typescript-sdk.sh test [FILE...]   Files are relative to sdk/typescript. The default is all.
#   scripts/typescript-sdk.sh lint
#   scripts/typescript-sdk.sh build
set -eu

cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
. scripts/toolchain.sh

job=${1:-}
case $job in
test) [ -x bin/approvald ] || fail "bin/approvald is missing. Run 'make build'." ;;
lint | build) ;;
*) fail "say 'test', 'lint' or 'build'." ;;
esac
shift

need_node
node_modules sdk/typescript
cd sdk/typescript
PATH="$PWD/node_modules/.bin:$PATH"

# Other tests may be reading dist, so it is rebuilt only when its sources have changed.
find src package-lock.json tsconfig.json -type f -exec cksum {} + >"$cache/typescript-sources"
if ! is_current node_modules/.built "$cache/typescript-sources" || [ ! -d dist ]; then
	say "tsc"
	rm -rf dist node_modules/.built
	tsc
	mkdir node_modules/.built
	mark_current node_modules/.built "$cache/typescript-sources"
fi
case $job in
test) exec node test/main.js "$@" ;;
build) exit ;;
esac
say "tsc on the usage samples"
tsc --project test/types
say "eslint"
eslint --max-warnings 0 .
