lacks:
  cut: Both memory files are sent whole, even over their budgets.
  summary: Nothing is derived from memory.
files:
  config.yaml:
    - "memory:\n  memory_enabled: true\n  user_profile_enabled: true\n"
  memories/USER.md:
    - "Wants short answers."
    - {each: [main], write: "\n§\n$text"}
  memories/MEMORY.md:
    - "Weekly notes go in the shared folder."
    - {each: [second, echo], write: "\n§\n$text"}
  sessions.jsonl:
    - '{"id": "s1", "source": "cli", "model": "m", "system_prompt": "", "started_at": 1775000000, "messages": ['
    - each: [chat]
      write: '{"id": $n, "role": "$role", "content": $quoted, "timestamp": 177500000$n}'
      between: ", "
    - "]}\n"
