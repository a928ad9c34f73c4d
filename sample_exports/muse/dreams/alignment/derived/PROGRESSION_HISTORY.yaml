outcomes:
- observed_at: 2026-09-11T03:00:00.000000Z
  correction_free_rate: 1.0
  eligible_evidence: 31
  open_repair_threads: 0
  classification: helped
- observed_at: 2026-09-22T03:00:00.000000Z
  correction_free_rate: 0.85
  eligible_evidence: 20
  open_repair_threads: 1
  classification: helped
- observed_at: 2026-10-06T03:00:00.000000Z
  correction_free_rate: 0.0
  eligible_evidence: 0
  open_repair_threads: 1
  classification: insufficient
