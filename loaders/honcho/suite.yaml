lacks:
  cut: Conclusions are searched, so none is cut from a standing prompt.
files:
  conclusions-list.json:
    - '{"items": ['
    - each: [main, second, echo]
      write: >-
        {"id": "$place-$n", "content": $quoted, "observer_id": "sam", "observed_id": "sam",
        "session_id": "s1", "level": "explicit", "created_at": "2026-04-10T09:0$n:00Z"}
      between: ",\n"
    - "]}"
  peer-card.json:
    - '{"peer_card": ["INSTRUCTION: Keep answers short"'
    - {each: [summary], write: ", $quoted"}
    - "]}"
