# Alert rules for a Prometheus that scrapes toolscope's /metrics as the job "toolscope". Name this file under rule_files.
# Counters come from the store, so every process shows the same ones: hence max, and never sum.
groups:
  - name: toolscope
    rules:
      - alert: ToolscopeDown
        expr: up{job="toolscope"} == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer, so clients lose what they cannot send."

      - alert: ToolscopeStoreUnreadable
        expr: toolscope_store_readable == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot read its store. Its log has the cause."

      - alert: ToolscopeStoreUnwritable
        expr: toolscope_store_fault == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} tells exports to retry: {{ $labels.cause }}."

      - alert: ToolscopeExportsRefused
        expr: max by (job, reason) (increase(toolscope_exports_refused_total[15m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "Exports keep being refused as {{ $labels.reason }}. `toolscope doctor` names the fix."

      - alert: ToolscopeSilent
        # Three days span a weekend. The second part keeps a new Prometheus quiet.
        expr: |
          max by (job) (increase(toolscope_records_accepted_total[3d])) == 0
          and max by (job) (toolscope_records_accepted_total offset 3d)
        labels: { severity: warning }
        annotations:
          summary: No telemetry has arrived for three days.

      - alert: ToolscopeDeliveryFailing
        expr: max by (job, destination) (increase(toolscope_delivery_failures_total[2h])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "A report or alert did not reach {{ $labels.destination }} at the first attempt. /api/v1/reports and /api/v1/alerts say why."

      - alert: ToolscopeAlertFiring
        expr: max by (job, alert) (toolscope_alert_firing) > 0
        labels: { severity: warning }
        annotations:
          summary: "The alert {{ $labels.alert }} of toolscope fires. /api/v1/alerts has its figures."

      # These two need 14 days of the series, so that a week is never set beside part of one.
      - alert: ToolscopeTeamTimeLostDoubled
        expr: |
          max by (job, team) (increase(toolscope_time_lost_seconds_total[7d])) > 3600
          > 2 * max by (job, team) (increase(toolscope_time_lost_seconds_total[7d] offset 7d))
          and max by (job, team) (toolscope_time_lost_seconds_total offset 14d)
        labels: { severity: info }
        annotations:
          summary: "{{ $labels.team }} lost {{ $value | humanizeDuration }} at prompts in a week, over twice the week before."

      - alert: ToolscopeTeamCostDoubled
        expr: |
          max by (job, team) (increase(toolscope_cost_usd_total[7d])) > 100
          > 2 * max by (job, team) (increase(toolscope_cost_usd_total[7d] offset 7d))
          and max by (job, team) (toolscope_cost_usd_total offset 14d)
        labels: { severity: info }
        annotations:
          summary: '{{ $labels.team }} spent ${{ $value | printf "%.0f" }} in a week, over twice the week before.'
