import type { OutputFile, Tables } from '../tables.js';
import { type Content, html, Markup } from './html.js';
import { methods } from './methods.js';
import { type Provenance, provenanceTag } from './provenance.js';
import { rowsTable } from './rows.js';
import { STYLESHEET } from './stylesheet.js';
import { looseness, overview } from './verdicts.js';

export const REPORT = 'report.html';

const POINTS =
  'Points are simulated, and bars are their 95% intervals, often smaller than the marker. Long bars and triangles at one setting are set side by side.';

const SECTIONS = [
  {
    goal: 'regret',
    heading: 'Simple regret at a fixed budget',
    captions: {
      'regret.svg': `Simple regret. ${POINTS} A vacuous bound is left out at the worst gap, and where it is over ten times the regret.`,
    },
  },
  {
    goal: 'pac',
    heading: 'Failure rate at a fixed confidence',
    captions: {
      'pac.svg': `How often the recommended arm is more than ε below the best. ${POINTS} The guarantee holds on or below y = δ.`,
      'pulls.svg': 'Mean pulls before stopping. Bars are 1.96 standard errors each way.',
    },
  },
] as const;

/** One page that needs no other file, no script and no network. The figures' SVG files go into it as they are. */
export function renderReport(tables: Tables, figures: OutputFile[], provenance: Provenance): OutputFile {
  const { title } = provenance;
  const figure = ([name, caption]: [string, string]): Content => {
    const svg = figures.find((file) => file.name === name)?.content;
    if (!svg) return undefined;
    return html`<figure>\n${new Markup(Buffer.from(svg).toString())}<figcaption>${caption}</figcaption>\n</figure>\n`;
  };
  const sections = SECTIONS.map(({ goal, heading, captions }) => {
    const lines = tables[goal];
    if (!lines?.length) return undefined;
    return html`<section id="${goal}">
<h2>${heading}</h2>
${Object.entries(captions).map(figure)}<h3>Verdicts, and how loose the bounds are</h3>
${looseness(goal, lines)}<h3>The main columns of <code>${goal}.csv</code></h3>
${rowsTable(goal, lines)}</section>\n`;
  });
  const page = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
${provenanceTag(provenance)}
<title>${title}</title>
<style>${STYLESHEET}</style>
</head>
<body>
<header>
<h1>${title}</h1>
<p class="note">bestarm ${provenance.version}, seed <code>${provenance.seed}</code></p>
${overview((tables.regret ?? []).concat(tables.pac ?? []))}</header>
<main>
${sections}<section id="methods">
<h2>Methods</h2>
${methods(tables, provenance)}</section>
</main>
</body>
</html>
`;
  return { name: REPORT, content: page.source };
}
