# yaml-language-server: $schema=scenario.schema.json
# The seven experiments of Audibert, Bubeck and Munos (2010), "Best arm identification in multi-armed bandits".
# The paper's measure is the error_rate column, and each instance's name gives the budget that it used.
instances:
  - name: "1: one group (T = 2000)"
    means: [0.5, { mean: 0.4, times: 19 }]
  - name: "2: two groups (T = 2000)"
    means: [0.5, { mean: 0.42, times: 5 }, { mean: 0.38, times: 14 }]
  - name: "3: geometric (T = 2000)"
    means: [0.5, 0.3631, 0.449347, 0.48125839]
  - name: "4: six arms (T = 600)"
    means: [0.5, 0.42, 0.4, 0.4, 0.35, 0.35]
  - name: "5: arithmetic (T = 4000)"
    means: [0.5, 0.45, 0.425, 0.4, 0.375, 0.35, 0.325, 0.3, 0.275, 0.25, 0.225, 0.2, 0.175, 0.15, 0.125]
  - name: "6: two good arms (T = 6000)"
    means: [0.5, 0.48, { mean: 0.37, times: 18 }]
  - name: "7: three groups (T = 6000, 12000)"
    means: [0.5, { mean: 0.45, times: 5 }, { mean: 0.43, times: 14 }, { mean: 0.38, times: 10 }]
regret:
  algorithms: [uniform, successive-rejects, sequential-halving, { name: ucb-e, c: 1 }]
  budgets: [600, 2000, 4000, 6000, 12000]
replicates: 4000
