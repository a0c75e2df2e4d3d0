#!/bin/sh
# Tests the inbox in headless Chromium against bin/approvald, or lints those tests and the inbox's
# script. It installs what it needs first. After `test`, name files of test/browser to run only those.
set -eu

cd "$(dirname "$0")/.."
. scripts/toolchain.sh

# Ubuntu's `chromium` can be a stub for a snap that is not there, so each one is tried.
find_chromium() {
	for candidate in chromium chromium-browser google-chrome \
		"/Applications/Chromium.app/Contents/MacOS/Chromium" "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
		if "$candidate" --version >/dev/null 2>&1; then
			CHROMIUM=$(command -v "$candidate")
			return 0
		fi
	done
	return 1
}

need_chromium() {
	if [ -n "${CHROMIUM:-}" ] || find_chromium; then return; fi
	if is_macos; then brew_install google-chrome; else apt_install chromium fonts-liberation; fi
	find_chromium || fail "this needs Chromium or Chrome. Install one, or set CHROMIUM to its path."
}

case "${1:-}" in
test)
	shift
	[ -x "${APPROVALD_PROGRAM:-bin/approvald}" ] || fail "there is no program to test. Run 'make build' first."
	need_node
	need_chromium
	node_modules test/browser
	node_modules examples/langchain-js
	go build -o "$cache/oidcprovider" ./test/oidcprovider
	export CHROMIUM
	exec node --test-reporter=spec test/browser/run.js "$@"
	;;
lint)
	need_node
	node_modules examples/.lint
	say "eslint test/browser internal/transport/web/static"
	examples/.lint/node_modules/.bin/eslint --config examples/.lint/browser.config.js --max-warnings 0 test/browser internal/transport/web/static
	;;
*) fail "usage: $0 test [FILE...] | lint" ;;
esac
