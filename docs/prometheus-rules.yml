# Example rules for fraudui's metrics. They assume a scrape job named fraudui.
groups:
  - name: fraudui
    rules:
      - alert: FrauduiDown
        expr: up{job="fraudui"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: fraudui cannot be scraped.

      - alert: FrauduiScoringStalled
        expr: fraudui_pipeline_lag_seconds > 300
        labels: {severity: critical}
        annotations:
          summary: "Records of {{ $labels.stream }} have waited {{ $value | humanizeDuration }} to be scored."

      - alert: FrauduiNoNewEvents
        expr: fraudui_events > 0 and fraudui_events == fraudui_events offset 6h
        labels: {severity: warning}
        annotations:
          summary: "No {{ $labels.stream }} have been stored for 6 hours."

      - alert: FrauduiHighRiskUndecided
        expr: fraudui_case_risk{backfill="false"} >= 99.99
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "Case {{ $labels.case }} has been open at a very high risk for 15 minutes."
          link: "{{ $labels.link }}"

      - alert: FrauduiCasesOverdue
        expr: fraudui_overdue_cases > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} cases of {{ $labels.stream }} are past their due time."

      - alert: FrauduiAlertsUndelivered
        expr: min_over_time(fraudui_waiting_alerts[15m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Alerts for target {{ $labels.target }} are not getting through."
