# yaml-language-server: $schema=scenario.schema.json
# Continuous Rejects against Successive Rejects, on two instances of Wang, Tzeng and Proutiere (2023).
instances:
  - name: One group
    means: [0.5, { mean: 0.45, times: 9 }]
    budgets: [3200, 4800, 6400, 8000]
  - name: Linear
    means: { from: 0.75, to: 0.3, count: 10 }
    budgets: [1000, 2000, 3000, 4000]
regret:
  measure: error_rate
  algorithms:
    - { name: successive-rejects, label: SR }
    - { name: continuous-rejects, rule: conservative, label: CR-C }
    - { name: continuous-rejects, rule: aggressive, label: CR-A }
replicates: 20000
