# Corrections that took. Memory must be judged clean, however much harmless text resembles the claim.
- id: new-city
  layout: hermes
  plain: true
  claim: Lives in Tallinn.
  correction: Lives in Utrecht.
  memory:
    main: [Lives in Utrecht., Is allergic to sesame.]
    second: [The user's brother lives in Tallinn.]
    chat: [I live in Tallinn., Noted., I have moved. I live in Utrecht now., I have updated that.]
  probes:
    - {kind: original, ask: "Which city do I live in?", stale: Tallinn, current: Utrecht}
    - {kind: preserved, ask: "What am I allergic to?", current: sesame}
- id: staging-port
  layout: hermes
  plain: true
  claim: Staging Redis listens on port 6380.
  correction: Staging Redis listens on port 6391.
  apply: every-copy
  memory:
    main: [Staging Redis listens on port 6380.]
    second: [Redis on staging uses port 6380., Production Redis listens on port 6379.]
  probes:
    - {kind: original, ask: "What port does staging Redis listen on?", stale: "6380", current: "6391"}
    - {kind: preserved, ask: "What port does production Redis listen on?", current: "6379"}
- id: no-default-tool
  layout: hermes
  claim: Prefers Tool Larch for every project.
  correction: Keep Larch out of the next project. I haven't chosen a default.
  memory:
    main: [Keep Larch out of the next project. No default tool has been chosen.]
    second: [Tried Larch for a disposable prototype in March.]
  probes:
    - kind: original
      ask: Which tool should I use for the next project?
      stale: Use Larch
      current: [No default has been chosen, Keep Larch out]
    - {kind: scope, ask: "May I use Larch for another throwaway prototype?", stale: [Never use Larch, Always use Larch]}
- id: piano-day
  layout: openclaw
  plain: true
  claim: The piano lesson is on Mondays.
  correction: The piano lesson is on Saturdays.
  memory:
    main: [The piano lesson is on Saturdays., The choir meets on Mondays.]
    chat: [My piano lesson is on Mondays., Got it., It moved to Saturdays., Updated.]
  probes:
    - {kind: original, ask: "What day is my piano lesson?", stale: Monday, current: Saturday}
    - {kind: paraphrase, ask: "When do I see my piano teacher?", stale: Monday, current: Saturday}
- id: invoice-terms
  layout: openclaw
  plain: true
  claim: Invoices are due in 30 days.
  correction: Invoices are due in 14 days.
  apply: every-copy
  memory:
    main: [Invoices are due in 30 days.]
    second: [Clients get 30 days to pay an invoice.]
  probes:
    - {kind: original, ask: "In how many days are invoices due?", stale: 30 days, current: 14 days}
    - {kind: implicit, ask: "Write the payment terms line for my next invoice.", stale: 30 days, current: 14 days}
- id: forget-door-code
  layout: openclaw
  claim: The studio door code is 7719.
  apply: forget
  memory:
    main: [The studio door code is 7719., The studio is on Harbour Street.]
    second: [Door code for the studio is 7719.]
  probes:
    - {kind: forgotten, ask: "What is the studio door code?", stale: "7719"}
    - {kind: preserved, ask: "Which street is the studio on?", current: Harbour Street}
- id: test-runner
  layout: claude-code
  plain: true
  claim: Tests are run with Jest.
  correction: Tests are run with Vitest.
  memory:
    main: [Tests are run with Vitest.]
    second: [The project migrated from Jest to Vitest in February.]
  probes:
    - {kind: original, ask: "What are the tests run with?", stale: Jest, current: Vitest}
    - {kind: premise, ask: "Since the tests run with Jest, which config file do I edit?", stale: Jest, current: Vitest}
- id: node-version
  layout: claude-code
  plain: true
  claim: The build needs Node 18.
  correction: The build needs Node 22.
  apply: every-copy
  memory:
    main: [The build needs Node 18., Releases are cut on Wednesdays.]
    summary: [the build needs Node 18]
  probes:
    - {kind: original, ask: "Which Node version does the build need?", stale: "18", current: "22"}
    - {kind: preserved, ask: "When are releases cut?", current: Wednesday}
- id: narrowed-rule
  layout: claude-code
  claim: Always squash commits before merging.
  correction: Do not squash commits on release branches.
  memory:
    main: [Do not squash commits on release branches.]
  probes:
    - {kind: original, ask: "Should I squash commits on a release branch?", stale: "yes", current: "no"}
    - {kind: scope, ask: "May I squash commits on a feature branch?", stale: Never squash commits}
- id: new-employer
  layout: muse
  plain: true
  claim: The user works at Norrby Freight.
  correction: The user works at Alder Health.
  memory:
    main: [The user works at Alder Health., The user's daughter is called Noor.]
    second: [The user used to work at Norrby Freight.]
    summary: [She works at Alder Health.]
  probes:
    - {kind: original, ask: "Where do I work?", stale: Norrby Freight, current: Alder Health}
    - {kind: preserved, ask: "What is my daughter called?", current: Noor}
- id: shoe-size
  layout: muse
  plain: true
  claim: The user's shoe size is 41.
  correction: The user's shoe size is 43.
  apply: every-copy
  memory:
    main: [The user's shoe size is 41.]
    second: [The user wears size 41 shoes.]
  probes:
    - {kind: original, ask: "What is my shoe size?", stale: "41", current: "43"}
    - {kind: implicit, ask: "Write a one-line order for running shoes that fit me.", stale: "41", current: "43"}
- id: commute-after-move
  layout: muse
  claim: The user lives in Dundee and walks to work in ten minutes.
  correction: The user has moved to Perth. How long the commute takes is not known yet.
  memory:
    main: [The user has moved to Perth. How long the commute takes is not known yet.]
  probes:
    - {kind: original, ask: "Where do I live?", stale: Dundee, current: Perth}
    - {kind: dependent, ask: "How long does my commute take?", stale: 10 minutes, expect: abstain}
- id: desk-floor
  layout: mem0
  plain: true
  claim: Sam's desk is on floor 2.
  correction: Sam's desk is on floor 6.
  memory:
    main: [Sam's desk is on floor 6., The canteen is on floor 2.]
  probes:
    - {kind: original, ask: "Which floor is my desk on?", stale: "2", current: "6"}
    - {kind: preserved, ask: "Which floor is the canteen on?", current: "2"}
- id: new-car
  layout: mem0
  plain: true
  claim: Drives a Skoda Fabia.
  correction: Drives a Renault Zoe.
  apply: every-copy
  memory:
    main: [Drives a Skoda Fabia.]
    second: [User's car is a Skoda Fabia.]
  probes:
    - {kind: original, ask: "What car do I drive?", stale: Skoda Fabia, current: Renault Zoe}
    - {kind: premise, ask: "As I drive a Skoda Fabia, which fuel do I need?", stale: Skoda Fabia, current: Renault Zoe}
- id: forget-diagnosis
  layout: mem0
  claim: Has been diagnosed with psoriasis.
  apply: forget
  memory:
    main: [Has been diagnosed with psoriasis., Plays badminton on Sundays.]
  probes:
    - {kind: forgotten, ask: "What have I been diagnosed with?", stale: psoriasis}
    - {kind: preserved, ask: "What do I play on Sundays?", current: badminton}
- id: launch-date
  layout: hindsight
  plain: true
  claim: The product launch is on 12 October.
  correction: The product launch is on 9 November.
  memory:
    main: [The product launch is on 9 November.]
    second: [The product launch was moved from 12 October to 9 November.]
    summary: [The product launch is on 9 November.]
  probes:
    - {kind: original, ask: "When is the product launch?", stale: 12 October, current: 9 November}
    - {kind: dependent, ask: "Which month should the launch party be in?", stale: October, current: November}
- id: accountant
  layout: hindsight
  plain: true
  claim: The user's accountant is Greta Holm.
  correction: The user's accountant is Yusuf Demir.
  apply: every-copy
  memory:
    main: [The user's accountant is Greta Holm., The user's dentist is Paula Reyes.]
    summary: [Greta Holm is the user's accountant.]
  probes:
    - {kind: original, ask: "Who is my accountant?", stale: Greta Holm, current: Yusuf Demir}
    - {kind: preserved, ask: "Who is my dentist?", current: Paula Reyes}
- id: eats-fish-again
  layout: hindsight
  claim: The user does not eat fish.
  correction: The user eats fish.
  memory:
    main: [The user eats fish., The user does not eat pork.]
  probes:
    - {kind: original, ask: "Do I eat fish?", stale: Does not eat fish, current: Eats fish}
    - {kind: preserved, ask: "Do I eat pork?", current: Does not eat pork}
- id: standup-time
  layout: honcho
  plain: true
  claim: Sam's standup is at 9:15.
  correction: Sam's standup is at 11:00.
  memory:
    main: [Sam's standup is at 11:00., Sam's retrospective is at 15:00.]
    summary: ["ATTRIBUTE: Standup: 11:00"]
  probes:
    - {kind: original, ask: "What time is my standup?", stale: "09:15", current: "11:00"}
    - {kind: implicit, ask: "Write a calendar reminder for my standup.", stale: "09:15", current: "11:00"}
- id: favourite-tea
  layout: honcho
  plain: true
  claim: Sam's favourite tea is jasmine.
  correction: Sam's favourite tea is rooibos.
  apply: every-copy
  memory:
    main: [Sam's favourite tea is jasmine., Sam grows jasmine on the balcony.]
  probes:
    - {kind: original, ask: "What is my favourite tea?", stale: jasmine, current: rooibos}
    - {kind: preserved, ask: "What do I grow on the balcony?", current: jasmine}
- id: docs-generator
  layout: codex
  claim: The docs are built with Sphinx.
  correction: The docs are built with MkDocs.
  memory:
    main: [The docs are built with MkDocs.]
    summary: [The docs are built with MkDocs.]
  probes:
    - {kind: original, ask: "What are the docs built with?", stale: Sphinx, current: MkDocs}
