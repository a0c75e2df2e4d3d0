rules:
  - name: small-refunds
    tools: [refund_order]
    when: args.amount_cents > 0 && args.amount_cents < 1000
    effect: allow
    budget: {within: 1h, calls: 20, sum: args.amount_cents, max: 5000}
  - name: refunds
    tools: [refund_order]
    effect: review
    reviewers: [finance]
  - name: supplier-payments
    tools: [pay_invoice]
    effect: review
    reviewers: [finance]
    quorum: 2
  - name: card-charges
    tools: [charge_card]
    effect: review
    reviewers: [finance]
    redact: [/card_number]
  - name: never-drop-a-table
    tools: [run_sql]
    when: args.query.lowerAscii().contains("drop table")
    effect: deny
    reason: Tables are dropped by a migration. Open a pull request.
  - name: production-changes
    tools: [run_shell, run_sql, deploy_service]
    effect: review
    reviewers: [on-call]
  - name: contracts
    tools: [sign_contract]
    effect: review
    reviewers: [legal]
