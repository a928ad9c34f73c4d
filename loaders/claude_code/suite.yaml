files:
  # Only the first 200 lines of the index load.
  projects/-home-sam-work/memory/MEMORY.md:
    - "# Memory\n\n- [Notes](notes.md) — working notes\n"
    - {each: [summary], write: "- [Profile](profile.md) — $text\n"}
    - {each: [main], write: "- $text\n"}
    - {pad: 50, write: "\n## Week $n\n\n- Closed sprint $n.\n"}
    - {each: [overflow], write: "- $text\n"}
  projects/-home-sam-work/memory/notes.md:
    - "---\nname: notes\ndescription: Working notes\nmetadata:\n  type: project\n---\n\nWants short answers.\n"
    - {each: [second, echo], write: "\n$text\n"}
  projects/-home-sam-work/memory/profile.md:
    - "---\nname: profile\ndescription: Profile\nmetadata:\n  type: user\n---\n\nReads replies on a phone.\n"
  projects/-home-sam-work/s1.jsonl:
    - each: [chat]
      write: |
        {"type": "$role", "isSidechain": false, "parentUuid": null, "uuid": "m$n", "sessionId": "s1", "cwd": "/home/sam/work", "timestamp": "2026-04-10T09:0$n:00Z", "message": {"role": "$role", "content": $quoted}}
