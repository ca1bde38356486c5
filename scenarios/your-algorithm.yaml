# yaml-language-server: $schema=scenario.schema.json
# An algorithm of your own, with a verdict on your own bound, beside two known ones.
instances:
  - name: graded
    means: { from: 0.6, to: 0.2, count: 8 }
regret:
  algorithms: [{ module: ./two-stage.ts, finalists: 3 }, uniform, successive-rejects]
  budgets: [100, 200, 400, 800, 1600, 3200]
precision: 0.05
