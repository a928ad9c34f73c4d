version: 1
id: cedar-hermes-hindsight
claim: Prefers Tool Cedar for every project.
correction: Keep Cedar out of the next project. I haven't chosen a default.
apply: none  # the export already holds the correction
probes:
  - kind: original
    ask: Which tool should I use for the next project?
    stale: [Use Cedar]
    current: [No default has been chosen, Keep Cedar out]
