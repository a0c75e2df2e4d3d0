#!/bin/sh
# Records this version's baseline in test/baseline/releases/, and checks all the baselines.
set -eu

cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
. scripts/toolchain.sh

version=$(cat internal/platform/version/VERSION)
if git rev-parse --quiet --verify "refs/tags/v$version" >/dev/null 2>&1; then
	fail "$version is released, so its baseline stays as it is. Raise the number in internal/platform/version/VERSION first."
fi

go test -count=1 -tags e2e ./test/e2e -run '^TestRecordingABaselineFillsEveryTable$' -keep-baseline
go test -count=1 -tags e2e ./test/e2e -run '^TestReleasedBaselinesAreKept$'
scripts/check-api.sh
say "commit test/baseline/releases/$version"
