# yaml-language-server: $schema=scenario.schema.json
# Garivier and Kaufmann (2016), "Optimal best arm identification with fixed confidence", Table 1, first instance.
# At δ = 0.1 the paper has 4052 pulls for Track-and-Stop and 8437 for KL-LUCB.
instances:
  - name: four-arms
    means: [0.5, 0.45, 0.43, 0.4]
pac:
  algorithms:
    - { name: track-and-stop, threshold: heuristic, label: track-and-stop }
    - { name: kl-lucb, threshold: heuristic, label: kl-lucb }
    - { name: eb-tc, threshold: heuristic, label: eb-tc }
  epsilon: 0
  delta: [0.1, 0.03, 0.01]
replicates: 3000
