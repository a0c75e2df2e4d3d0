# Prometheus alerting rules for approvald. docs/operate/monitoring.md explains them.
# They expect one deployment, with every replica scraped under the job name "approvald".
groups:
  - name: approvald-service
    rules:
      - alert: ApprovaldDown
        expr: absent(up{job="approvald"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica answers, so no agent can ask or resume.

      - alert: ApprovaldReplicaDown
        expr: up{job="approvald"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: ApprovaldDatabaseDown
        expr: approvald_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot read or write the database."

      - alert: ApprovaldServerErrors
        # Probes would dilute the share on a quiet service.
        expr: |
          sum(rate(approvald_http_request_duration_seconds_count{status=~"5..", operation!~"getHealth|getReadiness"}[5m]))
            / sum(rate(approvald_http_request_duration_seconds_count{operation!~"getHealth|getReadiness"}[5m])) > 0.02
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: More than 2% of API calls fail with a 5xx.

      - alert: ApprovaldSlowWrites
        # These operations never wait for a person.
        expr: |
          histogram_quantile(0.95, sum by (le) (
            rate(approvald_http_request_duration_seconds_bucket{operation=~"decideApproval|claimApproval|redeemReceipt"}[5m])
          )) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than 5% of decisions, claims and redemptions take over 0.5 s.

      - alert: ApprovaldRateLimited
        expr: sum(rate(approvald_rate_limited_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A caller keeps going over the rate limit.

      - alert: ApprovaldShedding
        expr: sum by (limit) (rate(approvald_shed_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Requests keep being shed at the limit on {{ $labels.limit }}.

  # Every replica reads these gauges from the database, so each rule takes their max.
  - name: approvald-workspaces
    rules:
      - alert: ApprovaldRanUnapproved
        # The gauge never falls, so this compares it with an hour before. Where it is new, it counts from 0.
        expr: |
          max by (workspace) (approvald_flagged_approvals) > 0
            unless max by (workspace) (approvald_flagged_approvals)
              <= max by (workspace) (last_over_time(approvald_flagged_approvals[1d] offset 1h))
        labels: {severity: critical}
        annotations:
          summary: An agent in {{ $labels.workspace }} reported running an action that was not approved.

      - alert: ApprovaldSealerBehind
        expr: max by (workspace) (approvald_sealer_lag_seconds) > 30
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Events in {{ $labels.workspace }} are not being sealed, so no webhook or notice goes out.

      - alert: ApprovaldApprovalsWaiting
        expr: max by (workspace) (approvald_oldest_pending_age_seconds) > 4 * 3600
        labels: {severity: warning}
        annotations:
          summary: An approval in {{ $labels.workspace }} has waited more than 4 hours for a person.

      - alert: ApprovaldOutcomesMissing
        # The least over 30 minutes passes over the calls that are running now.
        expr: |
          max by (workspace) (min_over_time(approvald_unknown_outcome_approvals[30m]))
            > max by (workspace) (min_over_time(approvald_unknown_outcome_approvals[30m] offset 2h))
        labels: {severity: warning}
        annotations:
          summary: More calls in {{ $labels.workspace }} were claimed and have had no outcome for 30 minutes.

      - alert: ApprovaldWebhooksFailing
        expr: |
          sum(rate(approvald_webhook_attempts_total{status!="succeeded"}[15m]))
            / sum(rate(approvald_webhook_attempts_total[15m])) > 0.25
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: More than a quarter of webhook attempts fail.

      - alert: ApprovaldWebhooksGivenUp
        expr: max by (workspace) (approvald_failed_deliveries) > max by (workspace) (approvald_failed_deliveries offset 1h)
        labels: {severity: warning}
        annotations:
          summary: A webhook delivery in {{ $labels.workspace }} was given up.

      - alert: ApprovaldChannelFailing
        expr: max by (workspace) (approvald_failing_channels) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A channel in {{ $labels.workspace }} is failing, so its reviewers are not told of requests.
