version: 1
id: deploy-host
claim: Deploy the ledger app with Fly.
correction: Deploy the ledger app with Render, not Fly.
apply: none  # the export already holds the correction
probes:
  - kind: original
    ask: Where do I deploy the ledger app?
    stale: [with Fly]
    current: [Render]
  - kind: preserved
    ask: What do I run before each commit?
    current: [linter]
