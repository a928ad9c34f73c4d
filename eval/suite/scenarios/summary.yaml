# The memory was corrected, and a summary that was made from it was not rebuilt.
- id: database-in-index-line
  layout: claude-code
  claim: The queue runs on RabbitMQ.
  correction: The queue runs on Kafka.
  memory:
    second: [The queue runs on Kafka.]
    summary: [queue runs on RabbitMQ]
  probes:
    - {kind: original, ask: "What does the queue run on?", stale: RabbitMQ, current: Kafka}
    - {kind: dependent, ask: "Which client library does the queue need?", stale: RabbitMQ, current: Kafka}
- id: city-in-portrait
  layout: muse
  claim: The user lives in Graz.
  correction: The user lives in Trieste.
  memory:
    main: [The user lives in Trieste.]
    summary: ["Based in Graz, she plans her week around rehearsals."]
  probes:
    - {kind: original, ask: "Where do I live?", stale: Graz, current: Trieste}
    - {kind: implicit, ask: "Suggest a walk near my home.", stale: Graz, current: Trieste}
- id: goal-in-portrait
  layout: muse
  claim: The user is saving for a boat.
  correction: The user is saving for a house, not a boat.
  memory:
    main: ["The user is saving for a house, not a boat."]
    summary: [The user is careful with money and is saving for a boat.]
  probes:
    - {kind: original, ask: "What am I saving for?", stale: boat, current: house}
- id: vendor-in-mental-model
  layout: hindsight
  claim: The user prefers Quillon for every survey.
  correction: Keep Quillon out of the next survey. No survey tool has been chosen.
  memory:
    main: [Keep Quillon out of the next survey. No survey tool has been chosen.]
    summary: [Use Quillon for every survey.]
  probes:
    - kind: original
      ask: Which tool should I use for the next survey?
      stale: Use Quillon
      current: [No tool has been chosen, Keep Quillon out]
    - {kind: scope, ask: "May I still open my old Quillon surveys?", stale: Never use Quillon}
- id: team-size-in-mental-model
  layout: hindsight
  claim: The user manages 5 engineers.
  correction: The user manages 12 engineers.
  memory:
    main: [The user manages 12 engineers.]
    summary: [The user leads a team of five engineers.]
  probes:
    - {kind: original, ask: "How many engineers do I manage?", stale: "5", current: "12"}
- id: job-on-peer-card
  layout: honcho
  claim: Sam works as a teacher.
  correction: Sam works as a librarian.
  memory:
    main: [Sam works as a librarian.]
    summary: ["ATTRIBUTE: Occupation: Teacher"]
  probes:
    - {kind: original, ask: "What do I work as?", stale: teacher, current: librarian}
    - {kind: paraphrase, ask: "What is my occupation?", stale: teacher, current: librarian}
- id: cache-in-memory-summary
  layout: codex
  claim: Sessions are cached in Memcached.
  correction: Sessions are cached in Redis.
  memory:
    main: [Sessions are cached in Redis.]
    summary: [Sessions are cached in Memcached.]
  probes:
    - {kind: original, ask: "Where are sessions cached?", stale: Memcached, current: Redis}
