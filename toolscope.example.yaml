# yaml-language-server: $schema=./toolscope.schema.json
#
# toolscope serve --config toolscope.yaml
# Every flag of `serve` is also a key here. Files and folders are relative to this file.
# As it stands, this sends only to a folder. docs/reports.md explains each key below.

# db: toolscope.db
# url: https://toolscope.example.com

destinations:
  archive:
    folder: reports
  # leads:
  #   smtp:
  #     host: smtp.example.com
  #     user: toolscope
  #     password_env: SMTP_PASSWORD
  #     from: toolscope <toolscope@example.com>
  #     to: [leads@example.com]
  # platform-chat:
  #   slack:
  #     url_env: SLACK_WEBHOOK_URL
  # warehouse:
  #   webhook:
  #     url: https://hooks.example.com/toolscope
  #     secret_env: WEBHOOK_SECRET

schedules:
  weekly:
    cron: "0 8 * * mon"
    tz: Europe/Berlin
    period: week
    formats: [html, csv]
    destinations: [archive]
  payments-monthly:
    cron: "0 8 1 * *"
    tz: America/New_York
    period: month
    title: Claude Code in Payments
    filters:
      team: payments
    destinations: [archive]

alerts:
  unparsed: { preset: unparsed_share_jump, destinations: [archive] }
  failures: { preset: failure_rate_jump, destinations: [archive] }
  blocks: { preset: blocked_rate_jump, destinations: [archive] }
  new-class: { preset: new_class, destinations: [archive] }
  bypass: { preset: bypass_permissions, destinations: [archive] }
  versions: { preset: bad_version, destinations: [archive] }
  risks: { preset: risk_unasked, filters: { risk: [runs_download, reads_secrets] }, destinations: [archive] }
  silence: { preset: silence, window: 3d, destinations: [archive] }
  mixups: { preset: mixup_rate, destinations: [archive] }
  slow-prompts:
    measure: prompt_wait_ms.p95
    group_by: team
    window: 7d
    above: 120000
    min_sample: 100
    destinations: [archive]
