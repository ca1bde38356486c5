# yaml-language-server: $schema=scenario.schema.json
# Adaptive algorithms against their bounds, far below what plain sampling can see. Each row turns to learned sampling.
instances:
  - name: Means 0.8, 0.4, 0.3, 0.2
    means: [0.8, 0.4, 0.3, 0.2]
regret:
  algorithms:
    - { name: successive-rejects, label: Succ. Rejects }
    - { name: sequential-halving, label: Seq. Halving }
  budgets: [200, 1100, 2000]
pac:
  algorithms:
    - { name: t3c, label: T3C }
    - { name: kl-lucb, label: KL-LUCB }
    - { name: lucb, label: LUCB }
  epsilon: 0.2
  delta: [0.1, 1e-4, 1e-7]
