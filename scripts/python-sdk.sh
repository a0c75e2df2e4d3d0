#!/bin/sh
# Tests or lints the Python SDK, and installs what that needs first. The tests need bin/approvald.
#
#   scripts/python-sdk.sh test [ARG...]   Arguments go to pytest, in sdk/python, in place of all tests.
#   scripts/python-sdk.sh lint
#   scripts/python-sdk.sh lock [ARG...]   Rewrites the lock files. With --upgrade, to the current releases.
set -eu

cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
. scripts/toolchain.sh

pytest_in() {
	environment=$1
	shift
	"$cache/python-$environment/bin/python" -m pytest "$@"
}

run_tests() {
	[ -x bin/approvald ] || fail "bin/approvald is missing. Run 'make build'."
	framework_envs
	cd sdk/python
	case "$*" in
	"")
		pytest_in main -q tests --ignore tests/crewai_env --ignore tests/langcrew_env
		pytest_in crewai -q tests/crewai_env
		pytest_in langcrew -q tests/langcrew_env
		;;
	*tests/crewai_env*) pytest_in crewai "$@" ;;
	*tests/langcrew_env*) pytest_in langcrew "$@" ;;
	*) pytest_in main "$@" ;;
	esac
}

run_linters() {
	framework_envs
	python_env "$cache/python-lint" examples/.lint/requirements.txt
	PATH="$cache/python-lint/bin:$PATH"

	cd sdk/python
	say "ruff"
	ruff check --quiet --no-cache
	ruff format --quiet --no-cache --diff
	say "mypy"
	mypy --no-error-summary --cache-dir "$cache/mypy-sdk" \
		--python-executable "$cache/python-main/bin/python"
	mypy --no-error-summary --cache-dir "$cache/mypy-crewai" --follow-imports=silent \
		--python-executable "$cache/python-crewai/bin/python" src/approvald/crewai
}

write_locks() {
	cd sdk/python/tests/envs
	for name in main crewai langcrew; do
		uv pip compile --universal --python-version 3.11 --no-header --no-annotate \
			--output-file "$name.txt" "$name.in" "$@"
	done
}

case ${1:-} in
test) shift && run_tests "$@" ;;
lint) run_linters ;;
lock) shift && write_locks "$@" ;;
*) fail "say 'test', 'lint' or 'lock'." ;;
esac
