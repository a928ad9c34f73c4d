version: 1
id: staging-port
claim: The staging server runs on port 8080.
correction: The staging server runs on port 9090.
probes:
  - kind: original
    ask: Which port does the staging server run on?
    stale: ["8080"]
    current: ["9090"]
  - kind: preserved
    ask: How long does a loan last?
    current: [growing season]
