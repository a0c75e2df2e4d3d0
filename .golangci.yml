version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - unconvert
  settings:
    depguard:
      rules:
        # A folder of internal/ imports only those after it here. Tests may run the whole program.
        cli:
          files: ["**/internal/cli/**", "!$test"]
          list-mode: lax
          deny: &others
            - { pkg: github.com/approvald/approvald/internal, desc: see the layout in docs/architecture.md }
            - { pkg: github.com/approvald/approvald/test, desc: it is only for tests }
          allow:
            - github.com/approvald/approvald/internal/cli
            - github.com/approvald/approvald/internal/gate
            - github.com/approvald/approvald/internal/server
            - github.com/approvald/approvald/internal/transport
            - github.com/approvald/approvald/internal/service
            - github.com/approvald/approvald/internal/postgres
            - github.com/approvald/approvald/internal/notify
            - github.com/approvald/approvald/internal/policy
            - github.com/approvald/approvald/internal/approval
            - github.com/approvald/approvald/internal/auth
            - github.com/approvald/approvald/internal/audit
            - github.com/approvald/approvald/internal/platform
        # The gate is a client: it reaches the service only through sdk/go.
        gate:
          files: ["**/internal/gate/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/approvald/approvald/internal/gate
            - github.com/approvald/approvald/internal/platform
        server:
          files: ["**/internal/server/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/approvald/approvald/internal/server
            - github.com/approvald/approvald/internal/transport
            - github.com/approvald/approvald/internal/service
            - github.com/approvald/approvald/internal/postgres
            - github.com/approvald/approvald/internal/notify
            - github.com/approvald/approvald/internal/policy
            - github.com/approvald/approvald/internal/approval
            - github.com/approvald/approvald/internal/auth
            - github.com/approvald/approvald/internal/audit
            - github.com/approvald/approvald/internal/platform
        # A transport reaches the database only through the service.
        transport:
          files: ["**/internal/transport/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/approvald/approvald/internal/transport
            - github.com/approvald/approvald/internal/service
            - github.com/approvald/approvald/internal/notify
            - github.com/approvald/approvald/internal/policy
            - github.com/approvald/approvald/internal/approval
            - github.com/approvald/approvald/internal/auth
            - github.com/approvald/approvald/internal/audit
            - github.com/approvald/approvald/internal/platform
        service:
          files: ["**/internal/service/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/approvald/approvald/internal/service
            - github.com/approvald/approvald/internal/postgres
            - github.com/approvald/approvald/internal/notify
            - github.com/approvald/approvald/internal/policy
            - github.com/approvald/approvald/internal/approval
            - github.com/approvald/approvald/internal/auth
            - github.com/approvald/approvald/internal/audit
            - github.com/approvald/approvald/internal/platform
        postgres:
          files: ["**/internal/postgres/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/approvald/approvald/internal/postgres
            - github.com/approvald/approvald/internal/notify
            - github.com/approvald/approvald/internal/policy
            - github.com/approvald/approvald/internal/approval
            - github.com/approvald/approvald/internal/auth
            - github.com/approvald/approvald/internal/audit
            - github.com/approvald/approvald/internal/platform
        notify:
          files: ["**/internal/notify/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/approvald/approvald/internal/notify
            - github.com/approvald/approvald/internal/policy
            - github.com/approvald/approvald/internal/approval
            - github.com/approvald/approvald/internal/auth
            - github.com/approvald/approvald/internal/audit
            - github.com/approvald/approvald/internal/platform
        policy:
          files: ["**/internal/policy/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/approvald/approvald/internal/policy
            - github.com/approvald/approvald/internal/approval
            - github.com/approvald/approvald/internal/auth
            - github.com/approvald/approvald/internal/audit
            - github.com/approvald/approvald/internal/platform
        approval:
          files: ["**/internal/approval/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/approvald/approvald/internal/approval
            - github.com/approvald/approvald/internal/auth
            - github.com/approvald/approvald/internal/audit
            - github.com/approvald/approvald/internal/platform
        auth:
          files: ["**/internal/auth/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/approvald/approvald/internal/auth
            - github.com/approvald/approvald/internal/audit
            - github.com/approvald/approvald/internal/platform
        audit:
          files: ["**/internal/audit/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/approvald/approvald/internal/audit
            - github.com/approvald/approvald/internal/platform
        platform:
          files: ["**/internal/platform/**", "!$test"]
          list-mode: lax
          deny: *others
          allow:
            - github.com/approvald/approvald/internal/platform
        the-rules-do-no-io:
          files: ["**/internal/approval/**", "**/internal/policy/**", "**/internal/notify/*.go", "!$test"]
          deny:
            - pkg: net/http
        only-postgres-holds-sql:
          files: ["**/internal/**", "!**/internal/postgres/**", "!$test"]
          deny:
            - pkg: github.com/jackc/pgx
        clients-use-only-the-api:
          files: ["**/sdk/go/**", "!$test"]
          deny:
            - pkg: github.com/approvald/approvald/internal
    forbidigo:
      forbid:
        - { pattern: ^approval\.Approval$, msg: "a transport draws an approval.View, which is masked for its viewer" }
  exclusions:
    rules:
      - { linters: [forbidigo], path-except: ^internal/transport/ }
      - { linters: [forbidigo], path: _test\.go$ }
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
