PROGRAM := bin/approvald
GENERATED := internal/transport/rest/oapi sdk/go/oapi

.PHONY: help run build test test-deps client-deps test-go test-clients test-browser test-frameworks test-mcp test-python test-typescript
.PHONY: lint lint-go lint-clients golangci-lint generate verify
.PHONY: bench dist dist-check baseline chaos chaos-planted fuzz test-pgbouncer test-pg-newest clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: build ## Start the service, installing PostgreSQL if need be
	@[ -n "$$APPROVALD_DATABASE_URL$$DATABASE_URL" ] || scripts/install-postgres.sh
	@APPROVALD_LOG_FORMAT=$${APPROVALD_LOG_FORMAT:-text} exec $(PROGRAM) serve --bootstrap

build: ## Build bin/approvald
	go build -o $(PROGRAM) ./cmd/approvald

# Under `make -j2` these run side by side, the longest first.
test: test-go test-clients ## Install what the tests need, and run them all

test-clients: test-browser test-frameworks test-mcp test-python test-typescript ## Run all but the Go tests

test-deps: client-deps
	@scripts/install-postgres.sh

client-deps:
	@scripts/install-test-deps.sh
	@scripts/typescript-sdk.sh build

# The race detector costs these the most. `make test-go UNRACED=` has it watch them too.
UNRACED := internal/approval/argschema internal/audit/export internal/cli/admin internal/cli/client internal/policy internal/policy/expr \
	internal/policy/inspect/access internal/policy/inspect/shell internal/policy/inspect/sql internal/policy/suggest \
	internal/postgres/backup internal/postgres/embedded internal/server/demo test/api/approvals test/api/signin test/api/web test/docs
GO_TEST := go test -vet=off -tags e2e -timeout 15m

test-go: test-deps ## Test the service and the Go SDK, mostly with the race detector
	$(if $(UNRACED),$(GO_TEST) $(addprefix ./,$(UNRACED)))
	CGO_ENABLED=1 $(GO_TEST) -race $$(go list -tags e2e ./... | grep -vx -e '.*/test/conformance' -e '.*/test/mcp' $(foreach name,$(UNRACED),-e '.*/$(name)'))

test-browser: build test-deps ## Test the inbox in headless Chromium
	@scripts/browser.sh test

test-frameworks: build test-deps ## Run every adapter, on its real framework, through the conformance suite
	APPROVALD_TEST_BINARY=$(CURDIR)/$(PROGRAM) $(GO_TEST) -count=1 ./test/conformance

test-mcp: build test-deps ## Compare real MCP clients and servers with and without the gate
	APPROVALD_TEST_BINARY=$(CURDIR)/$(PROGRAM) $(GO_TEST) -count=1 ./test/mcp

test-python: build test-deps ## Test the Python SDK
	@scripts/python-sdk.sh test

test-typescript: build test-deps ## Test the TypeScript SDK
	@scripts/typescript-sdk.sh test

fuzz: ## Fuzz every parser, for FUZZTIME each (15s)
	@scripts/fuzz.sh

lint: lint-go lint-clients ## Run the linters and type checkers, installing them if need be

# The user's own cache would replay another checkout's findings, without the comments that excuse them.
lint-go: export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/golangci-lint-results
lint-go:
	go vet -tags e2e ./...
	.cache/golangci-lint/bin/golangci-lint run
	@scripts/peers.sh lint

lint-go lint-clients: | golangci-lint

golangci-lint:
	@scripts/install-golangci-lint.sh

lint-clients: client-deps
	@scripts/lint-examples.sh
	@scripts/browser.sh lint
	@scripts/python-sdk.sh lint
	@scripts/typescript-sdk.sh lint

generate: ## Regenerate the router and the Go client from api/openapi.yaml, and the CLI and settings reference
	go generate $(addprefix ./,$(GENERATED))
	go generate ./internal/cli

verify: ## Fail if generated code, go.mod or a version has drifted, or the API breaks a release's
	@before=$$(cat $(addsuffix /*.gen.go,$(GENERATED)) | cksum) && go generate $(addprefix ./,$(GENERATED)) && \
		[ "$$before" = "$$(cat $(addsuffix /*.gen.go,$(GENERATED)) | cksum)" ] || \
		{ echo "The generated code was out of date. Commit what 'make generate' writes." >&2; exit 1; }
	go mod tidy -diff
	@scripts/sync-version.sh --check
	@scripts/check-api.sh

bench: build ## Measure the service beside pgbench and its peers; BENCH_FLAGS=-h lists the options
	@scripts/install-postgres.sh
	@scripts/peers.sh build
	go run ./test/bench -program $(PROGRAM) $(BENCH_FLAGS)

dist: ## Build the archives and the SDK packages into dist/; PLATFORMS=linux/amd64 narrows it
	@scripts/dist.sh

dist-check: ## Use what is in dist/, and a `go install` of this commit, outside the checkout
	@scripts/install-postgres.sh
	@scripts/dist-check.sh

baseline: test-deps ## Record this version's API and database, which later changes are checked against
	@scripts/baseline.sh

CHAOS := go test -count=1 -tags e2e -timeout 0 -v ./test/chaos

chaos: ## Check 100,000 approvals under faults; docs/contribute/faults.md lists CHAOS_FLAGS
	@scripts/install-postgres.sh
	$(CHAOS) -approvals 100000 -rounds 10 -agents 64 -seed 0 -limit 90m $(CHAOS_FLAGS)

chaos-planted: ## Show that the checker catches each planted bug
	@scripts/install-postgres.sh
	for bug in no-revision-guard async-standby no-waiter-sweep no-webhook-retry no-budget-lock double-charge no-grant-end; do \
		$(CHAOS) -agents 32 -plant $$bug $(CHAOS_FLAGS) || exit; \
	done

test-pgbouncer: test-deps ## Run the Go tests that use the database through PgBouncer, in transaction mode
	@scripts/test-database.sh pgbouncer

test-pg-newest: test-deps ## Run them on PostgreSQL 18, from conda-forge
	@scripts/test-database.sh postgres-18

clean: ## Remove the program and the tools that were installed here, but no data
	rm -rf bin dist .cache
