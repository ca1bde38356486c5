const escaped = (character: string): string =>
  [...Buffer.from(character)].map((byte) => `\\x${byte.toString(16).padStart(2, '0')}`).join('');

/** One word for bash, on one line, that stands for exactly this text. */
function quote(text: string): string {
  if (/^[\w%+,./:=@-]+$/.test(text)) return text;
  return /[\p{Cc}']/u.test(text) ? `$'${text.replace(/[\p{Cc}'\\]/gu, escaped)}'` : `'${text}'`;
}

export const commandLine = (words: string[]): string => words.map(quote).join(' ');
