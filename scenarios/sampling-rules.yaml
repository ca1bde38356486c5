# yaml-language-server: $schema=scenario.schema.json
# Five sampling rules under one stopping rule, on the first instance of Garivier and Kaufmann (2016).
instances:
  - name: Means 0.5, 0.45, 0.43, 0.4
    means: [0.5, 0.45, 0.43, 0.4]
pac:
  algorithms: # the stopping rule is glr unless another is named
    - { sampling: round-robin, threshold: heuristic, label: Uniform }
    - { sampling: lucb, threshold: heuristic, label: LUCB }
    - { sampling: tracking, threshold: heuristic, label: Tracking }
    - { sampling: top-two, threshold: heuristic, label: T3C }
    - { sampling: top-two, leader: empirical, challenger: penalised, threshold: heuristic, label: EB-TCI }
  epsilon: 0
  delta: 0.1
replicates: 5000
per_arm: true
