// HTML in which whatever is put in is text, unless it was made here too. So a name from a file is never markup.

export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

/** `false` and `undefined` write nothing. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

export const asText = (text: string): string => text.replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === 'object') return content.map(sourceOf).join('');
  return content === false || content === undefined ? '' : asText(String(content));
}

/** A template tag. Attributes must be in double quotes. */
export const markup = (pieces: TemplateStringsArray, ...contents: Content[]): Markup =>
  new Markup(pieces.map((piece, i) => piece + sourceOf(contents[i])).join(''));
