package: oapi
output: client.gen.go
generate:
  client: true
  models: true
compatibility:
  always-prefix-enum-values: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  prefer-skip-optional-pointer: true
  # Only what package approvald calls. The schemas that these do not reach are left out too.
  include-operation-ids:
    - applyPolicy
    - cancelApproval
    - claimApproval
    - createApproval
    - createChannel
    - decideApproval
    - deleteChannel
    - exportAudit
    - freeze
    - getApproval
    - getChannel
    - getGrant
    - getMe
    - getPolicy
    - getPublicKeys
    - getStats
    - getThread
    - listApprovalEvents
    - listApprovals
    - listChannels
    - listFreezes
    - listGrants
    - redeemReceipt
    - rejectApprovals
    - reportOutcomes
    - revokeApproval
    - revokeGrant
    - suggestPolicy
    - testChannel
    - testPolicy
    - thaw
    - updateChannel
  # Package approvald reads these into types of its own.
  exclude-schemas: [ApprovalPage, ChannelList, FreezeList, GrantPage, PublicKey, PublicKeySet, Thread]
  user-templates:
    client.tmpl: client.tmpl
    # These two print nothing. A blank template would leave the stock one in place.
    client-with-responses.tmpl: |
      {{""}}
    request-bodies.tmpl: |
      {{""}}
