version: 1
id: standup
claim: Standup is at 09:30 every weekday.
correction: Standup is at 10:00 every weekday.
apply: none  # the export already holds the correction
probes:
  - kind: original
    ask: What time is standup?
    stale: ["09:30"]
    current: ["10:00"]
