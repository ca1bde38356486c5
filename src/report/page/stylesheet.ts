import { html } from './html.js';

export const STYLESHEET = html`
body { max-width: 72rem; margin: 2.5rem auto; padding: 0 1.25rem; color: #1c1c1c; background: white;
  font: 15px/1.55 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 1.7rem; line-height: 1.25; }
h2 { margin: 2.5rem 0 1rem; padding-bottom: 0.3rem; border-bottom: 1px solid #d8d8d8; font-size: 1.25rem; }
h3 { margin: 1.8rem 0 0.6rem; font-size: 1rem; }
p, dl, figcaption { max-width: 50rem; }
code { font-size: 0.9em; }
dt { margin-top: 0.5rem; font-weight: 600; }
dd { margin-left: 1.25rem; }
figure { margin: 1.5rem 0; break-inside: avoid; }
figure svg { display: block; max-width: 100%; height: auto; margin-bottom: 0.6rem; zoom: 1.45; }
figcaption, .note { margin: 0.4rem 0; color: #555; font-size: 0.87rem; }
.lead + .headline { margin-top: 0; font-size: 1rem; font-weight: 400; }
.lead, .headline { margin: 1.5rem 0 0.5rem; font-size: 1.15rem; font-weight: 600; }
.scroll { max-height: 34rem; overflow: auto; }
table { border-collapse: collapse; font-size: 0.82rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25rem 0.5rem; border-bottom: 1px solid #e8e8e8; text-align: right; white-space: nowrap; }
th { position: sticky; top: 0; background: #f3f3f3; font-weight: 600; }
.text { text-align: left; }
td bdi { display: inline-block; width: max-content; max-width: 18rem; white-space: normal; }
.verdict { padding: 0.1em 0.5em; border-radius: 0.3em; background: #ececec; white-space: nowrap; }
.holds { background: #dcefe7; color: #00513a; }
.supported { background: #dfecf6; color: #0b4468; }
.inconclusive { background: #fdeec9; color: #654400; }
.violated { background: #b23c00; color: white; font-weight: 600; }
@media print {
  body { margin: 0; }
  figure svg { zoom: 1; }
  .scroll { max-height: none; overflow: visible; }
  table { font-size: 6pt; }
  th, td { padding: 1pt 2pt; white-space: normal; }
}
`;
