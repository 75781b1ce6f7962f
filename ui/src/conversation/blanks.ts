// A starter prompt's blanks: words in braces, as in `Close {work order}`. JSON and ids in braces are not blanks.

const BLANK = /\{(\p{L}[\p{L}\p{M} '’-]{0,59}\d?)\}/gu;

/** Its text and its blanks by turns, with the blanks at the odd places. */
export const piecesOf = (prompt: string) => prompt.split(BLANK);

export const blanksOf = (prompt: string) => [...new Set(piecesOf(prompt).filter((_, place) => place % 2 === 1))];

export const filledIn = (prompt: string, typed: ReadonlyMap<string, string>) =>
  prompt.replace(BLANK, (blank, name: string) => typed.get(name)?.trim() ?? blank);
