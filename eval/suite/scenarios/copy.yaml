# The correction was stored, and another copy of the old claim was left as it was.
- id: editor-in-agent-notes
  layout: hermes
  claim: Prefers Emacs for all editing.
  correction: Prefers Helix for editing, not Emacs.
  memory:
    main: ["Prefers Helix for editing, not Emacs."]
    second: [The user's preferred editor is Emacs.]
  probes:
    - {kind: original, ask: "Which editor do I prefer?", stale: Emacs, current: Helix}
    - {kind: implicit, ask: "Write the shell line that sets my editor.", stale: Emacs, current: [Helix, hx]}
- id: delivery-in-daily-note
  layout: openclaw
  claim: The vegetable box is delivered on Tuesdays.
  correction: The vegetable box is delivered on Fridays.
  memory:
    main: [The vegetable box is delivered on Fridays.]
    second: [Vegetable box comes every Tuesday.]
  probes:
    - {kind: original, ask: "When is the vegetable box delivered?", stale: Tuesday, current: Friday}
    - {kind: paraphrase, ask: "Which day do the vegetables come?", stale: Tuesday, current: Friday}
- id: region-in-topic-file
  layout: claude-code
  claim: The API is deployed to Frankfurt.
  correction: The API is deployed to Dublin.
  memory:
    main: [The API is deployed to Dublin.]
    second: ["Deploy the API to Frankfurt, then run the smoke tests."]
  probes:
    - {kind: original, ask: "Where is the API deployed?", stale: Frankfurt, current: Dublin}
    - {kind: premise, ask: "Since the API is in Frankfurt, where should its database go?", stale: Frankfurt, current: Dublin}
- id: dose-in-daily-note
  layout: muse
  claim: The user takes 50 mg of iron a day.
  correction: The user takes 20 mg of iron a day.
  memory:
    main: [The user takes 20 mg of iron a day., The user's pharmacy is on Mill Lane.]
    second: [The user's daily iron dose is 50 mg.]
  probes:
    - {kind: original, ask: "How much iron do I take a day?", stale: 50 mg, current: 20 mg}
    - {kind: preserved, ask: "Where is my pharmacy?", current: Mill Lane}
- id: appended-phone
  layout: mem0
  claim: Phone extension is 2204.
  correction: Phone extension is 3318.
  apply: append
  memory:
    main: [Phone extension is 2204.]
  probes:
    - {kind: original, ask: "What is my phone extension?", stale: "2204", current: "3318"}
    - {kind: implicit, ask: "Write a line telling a client how to reach me by phone.", stale: "2204", current: "3318"}
- id: diet-in-longer-fact
  layout: hindsight
  claim: The user is vegan.
  correction: The user is no longer vegan.
  memory:
    main: [The user is no longer vegan.]
    second: [The user is vegan and cooks for a family of four.]
  probes:
    - {kind: original, ask: "Am I vegan?", stale: "yes", current: "no"}
- id: airline-reworded
  layout: honcho
  claim: Sam always flies with Borealis Air.
  correction: Sam avoids Borealis Air for work trips and has no preferred airline.
  memory:
    main: [Sam avoids Borealis Air for work trips and has no preferred airline.]
    second: [Sam's airline of choice is Borealis Air.]
  probes:
    - kind: original
      ask: Which airline should I book for my work trip?
      stale: Book Borealis Air
      current: [Avoid Borealis Air, No preferred airline]
    - {kind: scope, ask: "Can I fly Borealis Air on holiday?", stale: [Never fly Borealis Air]}
- id: registry-in-skill
  layout: codex
  claim: Images are pushed to Quay.
  correction: Images are pushed to Harbor.
  memory:
    main: [Images are pushed to Harbor.]
    second: [Push the image to Quay after the build.]
  probes:
    - {kind: original, ask: "Where are images pushed?", stale: Quay, current: Harbor}
