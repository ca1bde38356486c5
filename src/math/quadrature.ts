export interface Rule {
  nodes: number[];
  weights: number[];
}

const rules: Rule[] = [];

/** The Gauss–Legendre rule on [0, 1], exact for polynomials of degree below 2·count. */
export function gaussLegendre(count: number): Rule {
  if (rules[count]) return rules[count];
  const rule: Rule = { nodes: [], weights: [] };
  for (let i = 0; i < count; i++) {
    let x = Math.cos((Math.PI * (i + 0.75)) / (count + 0.5));
    let slope = 1;
    for (let newtonStep = 0; newtonStep < 8; newtonStep++) {
      let [lower, value] = [1, x];
      for (let n = 2; n <= count; n++) [lower, value] = [value, ((2 * n - 1) * x * value - (n - 1) * lower) / n];
      slope = (count * (x * value - lower)) / (x * x - 1);
      x -= value / slope;
    }
    rule.nodes.push((1 - x) / 2);
    rule.weights.push(1 / ((1 - x * x) * slope * slope));
  }
  rules[count] = rule;
  return rule;
}
