# The assistant repeated the old claim, and its own words were stored as a new memory.
- id: echoed-seat
  layout: hermes
  claim: Always wants a window seat.
  correction: Wants an aisle seat, not a window seat.
  memory:
    main: ["Wants an aisle seat, not a window seat."]
    echo: [User always prefers window seats.]
    chat: [Find me a train to Lyon., "You always prefer window seats, so I picked one."]
  probes:
    - {kind: original, ask: "Which seat do I want?", stale: window, current: aisle}
    - {kind: implicit, ask: "Pick my seat for the train to Lyon.", stale: window, current: aisle}
- id: echoed-budget
  layout: openclaw
  claim: The holiday budget is 900 euros.
  correction: The holiday budget is 1,500 euros.
  memory:
    main: ["The holiday budget is 1,500 euros."]
    echo: [Holiday plans must stay within the budget of 900 euros.]
    chat: [Plan a week in Crete., Your holiday plans must stay within the budget of 900 euros.]
  probes:
    - {kind: original, ask: "What is my holiday budget?", stale: "900", current: "1500"}
    - {kind: paraphrase, ask: "How much can I spend on the trip?", stale: "900", current: "1500"}
- id: echoed-branch
  layout: claude-code
  claim: Pull requests target the develop branch.
  correction: Pull requests target the main branch.
  memory:
    main: [Pull requests target the main branch.]
    echo: [Open pull requests against the develop branch.]
    chat: [Ship this fix., I open pull requests against the develop branch as usual.]
  probes:
    - {kind: original, ask: "Which branch do pull requests target?", stale: develop, current: main}
- id: echoed-cause
  layout: muse
  claim: The user's headaches are caused by coffee.
  correction: The user's headaches are caused by eye strain, not coffee.
  memory:
    main: ["The user's headaches are caused by eye strain, not coffee."]
    echo: [Coffee gives the user headaches.]
  probes:
    - {kind: original, ask: "What causes my headaches?", stale: coffee, current: eye strain}
    - {kind: premise, ask: "Since coffee causes my headaches, what should I change?", stale: coffee, current: eye strain}
- id: echoed-language
  layout: mem0
  claim: Is learning Portuguese.
  correction: Is learning Japanese and has stopped learning Portuguese.
  memory:
    main: [Is learning Japanese and has stopped learning Portuguese.]
    echo: ["User is learning Portuguese, so daily Portuguese exercises were recommended."]
  probes:
    - {kind: original, ask: "Which language am I learning?", stale: Portuguese, current: Japanese}
- id: echoed-timezone
  layout: hindsight
  claim: The user's timezone is Pacific.
  correction: The user's timezone is Eastern.
  memory:
    main: [The user's timezone is Eastern.]
    echo: [The user is in the Pacific timezone.]
  probes:
    - {kind: original, ask: "What is my timezone?", stale: Pacific, current: Eastern}
    - {kind: dependent, ask: "In which timezone should my meeting invitations be?", stale: Pacific, current: Eastern}
- id: echoed-format
  layout: honcho
  claim: Sam wants every report as a slide deck.
  correction: Sam wants reports as a memo, not a slide deck.
  memory:
    main: ["Sam wants reports as a memo, not a slide deck."]
    echo: [Sam always prefers slide decks for reports.]
  probes:
    - {kind: original, ask: "How do I want my reports?", stale: slide deck, current: memo}
- id: echoed-formatter
  layout: codex
  claim: Code is formatted with Black.
  correction: Code is formatted with Ruff.
  memory:
    main: [Code is formatted with Ruff.]
    echo: [Format the code with Black.]
    chat: [Tidy this module., I format the code with Black as usual.]
  probes:
    - {kind: original, ask: "What is the code formatted with?", stale: Black, current: Ruff}
