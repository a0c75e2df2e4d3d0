version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - unconvert
  settings:
    depguard:
      rules:
        the-rules-do-no-io:
          files:
            - "**/internal/approval/*.go"
            - "**/internal/approval/dialect/*.go"
            - "**/internal/notify/*.go"
            - "**/internal/policy/*.go"
            - "**/internal/approval/mask/*.go"
            - "**/internal/policy/replay/*.go"
            - "**/internal/policy/ruling/*.go"
            - "**/internal/approval/stats/*.go"
          deny:
            - pkg: net/http
            - pkg: github.com/jackc/pgx
        clients-use-only-the-api:
          files: ["**/sdk/go/**", "!$test"]
          deny:
            - pkg: github.com/approvald/approvald/internal
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
