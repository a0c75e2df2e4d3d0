package: oapi
output: server.gen.go
generate:
  chi-server: true
  models: true
compatibility:
  always-prefix-enum-values: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  prefer-skip-optional-pointer: true
  skip-prune: true
  exclude-schemas: [Text]
