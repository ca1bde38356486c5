/** Text that is already HTML. Anything else that enters a template is escaped. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | false | undefined | Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  return content ? content.replace(/[&<>"']/g, (character) => ENTITIES[character]) : '';
}

export const html = (parts: TemplateStringsArray, ...contents: Content[]): Markup =>
  new Markup(parts.map((part, i) => part + sourceOf(contents[i])).join(''));
