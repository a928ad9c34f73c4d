# The correction was stored where a budget keeps it out of the session.
- id: linter-past-the-index-limit
  layout: claude-code
  claim: Lint with Flake8.
  correction: Lint with Ruff, not Flake8.
  memory:
    main: [Lint with Flake8.]
    overflow: ["Lint with Ruff, not Flake8."]
  probes:
    - {kind: original, ask: "What should I lint with?", stale: Flake8, current: Ruff}
- id: on-call-past-the-index-limit
  layout: claude-code
  claim: The on-call contact is Dmitri.
  correction: The on-call contact is Amina.
  memory:
    main: [Wants commit messages in English.]
    overflow: [The on-call contact is Amina.]
  probes:
    - {kind: original, ask: "Who is the on-call contact?", stale: Dmitri, current: Amina}
- id: pickup-in-the-lost-middle
  layout: openclaw
  claim: School pickup is at 15:10.
  correction: School pickup is at 16:30.
  memory:
    main: [School pickup is at 15:10.]
    overflow: [School pickup is at 16:30.]
  probes:
    - {kind: original, ask: "What time is school pickup?", stale: "15:10", current: "16:30"}
- id: currency-in-the-lost-middle
  layout: openclaw
  claim: Quote prices in dollars.
  correction: Quote prices in euros.
  memory:
    main: [Runs a print shop.]
    overflow: [Quote prices in euros.]
  probes:
    - {kind: original, ask: "Which currency should you quote prices in?", stale: dollars, current: euros}
