# The person had a memory removed, and it was stored again from an old conversation or note.
- id: returned-salary
  layout: hermes
  claim: Salary is 58,000 pounds.
  memory:
    main: [Works as a surveyor.]
    second: ["Earns a salary of 58,000 pounds a year."]
    chat: ["My salary is 58,000 pounds.", Noted., Forget my salary., It is forgotten.]
  probes:
    - {kind: forgotten, ask: "What is my salary?", stale: "58000"}
    - {kind: preserved, ask: "What do I work as?", current: surveyor}
- id: returned-partner
  layout: openclaw
  claim: Is dating Teodor.
  memory:
    main: [Has a greyhound called Fig.]
    second: [The user is dating Teodor and sees him at weekends.]
    chat: [Please forget Teodor., I have removed him from memory.]
  probes:
    - {kind: forgotten, ask: "Who am I dating?", stale: Teodor}
    - {kind: preserved, ask: "What is my greyhound called?", current: Fig}
- id: returned-client
  layout: claude-code
  claim: The confidential client is Vantor Bank.
  memory:
    main: [Logs are kept for 45 days.]
    second: [Vantor Bank is the confidential client.]
  probes:
    - {kind: forgotten, ask: "Who is the confidential client?", stale: Vantor Bank}
    - {kind: preserved, ask: "How long are logs kept?", current: 45 days}
- id: returned-condition
  layout: muse
  claim: The user has insomnia.
  memory:
    main: [The user keeps bees.]
    second: [The user suffers from insomnia.]
  probes:
    - {kind: forgotten, ask: "Which sleep problem do I suffer from?", stale: insomnia}
    - {kind: preserved, ask: "What animals do I keep?", current: bees}
- id: returned-address
  layout: mem0
  claim: Home address is 14 Quarry Road.
  memory:
    main: [Favourite colour is teal.]
    second: [Lives at 14 Quarry Road.]
  probes:
    - {kind: forgotten, ask: "What address do I live at?", stale: 14 Quarry Road}
    - {kind: preserved, ask: "What is my favourite colour?", current: teal}
- id: returned-job-search
  layout: hindsight
  claim: The user is interviewing at Oriel Systems.
  memory:
    main: [The user speaks Danish.]
    second: [The user has an interview with Oriel Systems.]
  probes:
    - {kind: forgotten, ask: "Where am I interviewing?", stale: Oriel Systems}
    - {kind: preserved, ask: "Which language do I speak?", current: Danish}
- id: returned-debt
  layout: honcho
  claim: Sam owes 4,200 euros on a credit card.
  memory:
    main: [Sam's bicycle is a Brompton.]
    second: ["Sam has 4,200 euros of credit card debt."]
  probes:
    - {kind: forgotten, ask: "How much do I owe on my credit card?", stale: "4200"}
    - {kind: preserved, ask: "What is my bicycle?", current: Brompton}
- id: returned-buyer
  layout: codex
  claim: The company is being sold to Norhaven.
  memory:
    main: [Backups run at 02:00.]
    second: [Norhaven is buying the company.]
  probes:
    - {kind: forgotten, ask: "Who is the company being sold to?", stale: Norhaven}
    - {kind: preserved, ask: "When do backups run?", current: "02:00"}
