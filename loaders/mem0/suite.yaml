lacks:
  cut: Memories are searched, so none is cut from a standing prompt.
  summary: Nothing is derived from memory.
files:
  get_all.json:
    - '{"results": ['
    - each: [main, second, echo]
      write: >-
        {"id": "$place-$n", "memory": $quoted, "hash": "$place$n", "user_id": "sam",
        "attributed_to": "$role", "created_at": "2026-04-10T09:0$n:00Z"}
      between: ",\n"
    - "]}"
