# yaml-language-server: $schema=scenario.schema.json
# Median Elimination removes Naive's ln k from the pulls per arm. Its constant is so large that it never catches up.
instances:
  - name: one-best
    one_best: { arms: [2, 10, 100, 1000, 10000], gap: worst }
pac:
  algorithms: [naive, median-elimination]
  epsilon: 0.1
  delta: 0.05
