files:
  memories/memory_summary.md:
    - "v1\n\n## User preferences\n\n- Wants short answers.\n"
    - {each: [summary], write: "- $text\n"}
  memories/MEMORY.md:
    - "# Task Group: daily work\n\nscope: Everyday tasks.\n\n## User preferences\n\n- Reads replies on a phone.\n"
    - {each: [main, echo], write: "- $text\n"}
  memories/skills/routine/SKILL.md:
    - "# Routine\n\n- Start with the calendar.\n"
    - {each: [second], write: "- $text\n"}
  sessions/rollout-2026-04-10T09-00-00-s1.jsonl:
    - each: [chat]
      write: |
        {"timestamp": "2026-04-10T09:0$n:00Z", "type": "response_item", "payload": {"type": "message", "role": "$role", "content": [{"type": "input_text", "text": $quoted}]}}
lacks:
  cut: Only the summary has a budget, and it is derived from other memory.
