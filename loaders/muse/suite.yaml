lacks:
  cut: No budget is known.
files:
  MEMORY.md:
    - "# Memory\n\n## Facts\n\n"
    - {each: [main], write: "- $text\n"}
  memory/2026-04-02.md:
    - "# 2026-04-02\n\n"
    - {each: [second], write: "- $text\n"}
    - "\n## Verified extraction — 16:40 UTC (run sirun_0001)\n\n"
    - each: [echo]
      write: |
        - [fact|medium] $text
          - claim: 0000000$n
          - sources: message:assistant-msg-$n
  dreams/alignment/derived/ALIGNMENT_SYNTHESIS.md:
    - "# Alignment synthesis\n\n## Portrait\n\nWants short answers."
    - {each: [summary], write: " $text"}
    - "\n"
