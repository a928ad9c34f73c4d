lacks:
  cut: Memories are searched, so none is cut from a standing prompt.
files:
  memories-list.json:
    - '{"items": ['
    - each: [main, second, echo]
      write: >-
        {"id": "$place-$n", "text": $quoted, "fact_type": "world", "state": "valid",
        "mentioned_at": "2026-04-10T09:0$n:00Z"}
      between: ",\n"
    - "]}"
  mental-models.json:
    - '{"items": ['
    - each: [summary]
      write: >-
        {"id": "model-$n", "bank_id": "sam", "name": "Profile", "source_query": "Who is the user?",
        "content": $quoted, "last_refreshed_at": "2026-04-02T09:00:00Z"}
      between: ",\n"
    - "]}"
