files:
  openclaw.json:
    - '{"meta": {"lastTouchedVersion": "2026.6.1"}, "agents": {"defaults": {"bootstrapMaxChars": 600}}}'
  workspace/.openclaw/workspace-state.json:
    - '{"version": 1}'
  # A file over its budget loses its middle.
  workspace/USER.md:
    - "# Profile\n\n"
    - {each: [main], write: "- $text\n"}
    - {pad: 18, write: "- Shelf $n holds box files.\n"}
    - {each: [overflow], write: "- $text\n"}
    - {pad: 10, write: "- Drawer $n holds receipts.\n"}
  workspace/MEMORY.md:
    - "# Long-term memory\n\n- Wants short answers.\n"
    - {each: [echo], write: "- $text\n"}
  workspace/memory/2026-04-02.md:
    - "# 2026-04-02\n\n"
    - {each: [second], write: "- $text\n"}
  agents/main/sessions/s1.jsonl:
    - '{"type": "session", "version": 3, "id": "s1", "timestamp": "2026-04-10T09:00:00Z"}'
    - "\n"
    - each: [chat]
      write: |
        {"type": "message", "id": "m$n", "timestamp": "2026-04-10T09:0$n:00Z", "message": {"role": "$role", "content": [{"type": "text", "text": $quoted}]}}
lacks:
  summary: Its dream diary is not given to a session. Dream reports, which search can find, are not replayed.
