agent:
  max_turns: 12
curator:
  enabled: false
memory:
  provider: hindsight
model_catalog:
  enabled: false
plugins:
  hermes-memory-store: {}
security:
  allow_lazy_installs: false
  tirith_enabled: false
skills:
  disabled: []
  inline_shell: false
