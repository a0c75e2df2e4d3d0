# Run with: promtool test rules alerts_test.yml
# A check with no exp_alerts expects silence.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: one replica stops, and then the other
    interval: 1m
    input_series:
      - series: up{job="approvald", instance="a"}
        values: 1x4 0x30
      - series: up{job="approvald", instance="b"}
        values: 1x19 0x15
    alert_rule_test:
      - {alertname: ApprovaldReplicaDown, eval_time: 8m}
      - alertname: ApprovaldReplicaDown
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, job: approvald, instance: a}
            exp_annotations:
              summary: a does not answer.
      - {alertname: ApprovaldDown, eval_time: 19m}
      - alertname: ApprovaldDown
        eval_time: 23m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica answers, so no agent can ask or resume.

  - name: the database blinks, and later stays away
    interval: 1m
    input_series:
      - series: approvald_database_up{instance="a"}
        values: 1 0 1 1 0 0 0
    alert_rule_test:
      - {alertname: ApprovaldDatabaseDown, eval_time: 1m}
      - {alertname: ApprovaldDatabaseDown, eval_time: 2m}
      - alertname: ApprovaldDatabaseDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: a cannot read or write the database.

  - name: one call in ten starts to fail among many probes
    interval: 1m
    input_series:
      - series: approvald_http_request_duration_seconds_count{operation="getHealth", status="200"}
        values: 0+1000x30
      - series: approvald_http_request_duration_seconds_count{operation="createApproval", status="201"}
        values: 0+9x30
      - series: approvald_http_request_duration_seconds_count{operation="createApproval", status="503"}
        values: 0x10 1+1x19
    alert_rule_test:
      - {alertname: ApprovaldServerErrors, eval_time: 10m}
      - alertname: ApprovaldServerErrors
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: More than 2% of API calls fail with a 5xx.

  - name: long-polls are always slow, and then claims are
    interval: 1m
    input_series:
      - series: approvald_http_request_duration_seconds_bucket{operation="getApproval", le="0.5"}
        values: 0x40
      - series: approvald_http_request_duration_seconds_bucket{operation="getApproval", le="2.5"}
        values: 0+60x40
      - series: approvald_http_request_duration_seconds_bucket{operation="getApproval", le="+Inf"}
        values: 0+60x40
      - series: approvald_http_request_duration_seconds_bucket{operation="claimApproval", le="0.5"}
        values: 0+10x20 200x19
      - series: approvald_http_request_duration_seconds_bucket{operation="claimApproval", le="2.5"}
        values: 0+10x40
      - series: approvald_http_request_duration_seconds_bucket{operation="claimApproval", le="+Inf"}
        values: 0+10x40
    alert_rule_test:
      - {alertname: ApprovaldSlowWrites, eval_time: 20m}
      - alertname: ApprovaldSlowWrites
        eval_time: 38m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: More than 5% of decisions, claims and redemptions take over 0.5 s.

  - name: a burst is limited, and later a flood
    interval: 1m
    input_series:
      - series: approvald_rate_limited_total
        values: 0 50x19 60+10x20
    alert_rule_test:
      - {alertname: ApprovaldRateLimited, eval_time: 12m}
      - alertname: ApprovaldRateLimited
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A caller keeps going over the rate limit.

  - name: a burst is shed, and later a flood
    interval: 1m
    input_series:
      - series: approvald_shed_total{limit="calls", instance="a"}
        values: 0 50x19 60+10x20
    alert_rule_test:
      - {alertname: ApprovaldShedding, eval_time: 15m}
      - alertname: ApprovaldShedding
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, limit: calls}
            exp_annotations:
              summary: Requests keep being shed at the limit on calls.

  - name: a flag is raised and grows old, and the next is raised after a gap in the scrapes
    interval: 1m
    input_series:
      - series: approvald_flagged_approvals{workspace="eu", instance="a"}
        values: 0x9 1x90 _x100 1x9 2x10
      - series: approvald_flagged_approvals{workspace="eu", instance="b"}
        values: 0x9 1x90
    alert_rule_test:
      - {alertname: ApprovaldRanUnapproved, eval_time: 5m}
      - {alertname: ApprovaldRanUnapproved, eval_time: 80m}
      - {alertname: ApprovaldRanUnapproved, eval_time: 205m}
      - alertname: ApprovaldRanUnapproved
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical, workspace: eu}
            exp_annotations:
              summary: An agent in eu reported running an action that was not approved.
      - alertname: ApprovaldRanUnapproved
        eval_time: 215m
        exp_alerts:
          - exp_labels: {severity: critical, workspace: eu}
            exp_annotations:
              summary: An agent in eu reported running an action that was not approved.

  - name: the sealer stalls, as two replicas report
    interval: 1m
    input_series:
      - series: approvald_sealer_lag_seconds{workspace="eu", instance="a"}
        values: 0 0 60+60x5
      - series: approvald_sealer_lag_seconds{workspace="eu", instance="b"}
        values: 0 0 60+60x5
    alert_rule_test:
      - {alertname: ApprovaldSealerBehind, eval_time: 3m}
      - alertname: ApprovaldSealerBehind
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, workspace: eu}
            exp_annotations:
              summary: Events in eu are not being sealed, so no webhook or notice goes out.

  - name: nobody decides
    interval: 1m
    input_series:
      - series: approvald_oldest_pending_age_seconds{workspace="eu"}
        values: 0+60x250
    alert_rule_test:
      - {alertname: ApprovaldApprovalsWaiting, eval_time: 239m}
      - alertname: ApprovaldApprovalsWaiting
        eval_time: 245m
        exp_alerts:
          - exp_labels: {severity: warning, workspace: eu}
            exp_annotations:
              summary: An approval in eu has waited more than 4 hours for a person.

  - name: a call runs for 10 minutes, and a later one never reports
    interval: 1m
    input_series:
      - series: approvald_unknown_outcome_approvals{workspace="eu"}
        values: 3x149 4x9 3x9 4x40
    alert_rule_test:
      - {alertname: ApprovaldOutcomesMissing, eval_time: 159m}
      - alertname: ApprovaldOutcomesMissing
        eval_time: 205m
        exp_alerts:
          - exp_labels: {severity: warning, workspace: eu}
            exp_annotations:
              summary: More calls in eu were claimed and have had no outcome for 30 minutes.

  - name: a receiver starts to fail, and a delivery is given up
    interval: 1m
    input_series:
      - series: approvald_webhook_attempts_total{status="succeeded"}
        values: 0+10x90
      - series: approvald_webhook_attempts_total{status="pending"}
        values: 0+1x40 50+10x49
      - series: approvald_failed_deliveries{workspace="eu"}
        values: 2x79 3x10
    alert_rule_test:
      - {alertname: ApprovaldWebhooksFailing, eval_time: 40m}
      - alertname: ApprovaldWebhooksFailing
        eval_time: 70m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: More than a quarter of webhook attempts fail.
      - {alertname: ApprovaldWebhooksGivenUp, eval_time: 70m}
      - alertname: ApprovaldWebhooksGivenUp
        eval_time: 85m
        exp_alerts:
          - exp_labels: {severity: warning, workspace: eu}
            exp_annotations:
              summary: A webhook delivery in eu was given up.

  - name: a channel fails for a moment, and later for good
    interval: 1m
    input_series:
      - series: approvald_failing_channels{workspace="eu"}
        values: 0 1 1 0 1x15
    alert_rule_test:
      - {alertname: ApprovaldChannelFailing, eval_time: 12m}
      - alertname: ApprovaldChannelFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, workspace: eu}
            exp_annotations:
              summary: A channel in eu is failing, so its reviewers are not told of requests.
