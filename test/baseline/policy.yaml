rules:
  - name: no-drops
    tools: [drop_table]
    effect: deny
    reason: Tables stay.
  - name: small-refunds
    tools: [refund_order]
    when: args.amount_cents < 1000
    effect: allow
    budget: {within: 1d, calls: 20, sum: args.amount_cents, max: 5000}
    redact: [/card]
  - name: large-refunds
    tools: [refund_order]
    effect: review
    reviewers: [finance]
    quorum: 2
    redact: [/card]
  - name: deploys
    tools: [deploy]
    effect: review
    reviewers: [finance]
    notify: [pager, broken-pager]
    remind: [1s, 3d]
    escalate:
      - {after: 1s, reviewers: [managers]}
  - name: restarts
    tools: [restart]
    effect: review
    expires_in: 1s
    on_timeout: allow
repeats: {max_rejections: 3, within: 1h}
