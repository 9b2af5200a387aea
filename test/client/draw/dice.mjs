/** Seeded choices. In a template, `‹a|b›` is one of its options and `‹name›` one of that vocabulary's lines. */
export function dice(seed, vocabulary) {
  let state = Math.imul(seed, 2654435761) >>> 0 || 1;
  const random = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const pick = (items) => items[Math.floor(random() * items.length)];
  const fill = (template) => {
    const filled = template.replace(/‹([^‹›]*)›/g, (_, inner) => pick(vocabulary[inner] ?? inner.split('|')));
    return filled === template ? filled.replaceAll('¦', '|').replaceAll('↵', '\n') : fill(filled);
  };
  const some = (template, most) => [
    ...new Set(Array.from({ length: Math.round(random() * most) }, () => fill(template))),
  ];
  return { random, pick, fill, some };
}

/** Entries are separated by line breaks and by ` · `. `¦` stands for a pipe, `↵` for a line break, `ˋ` for a backtick and `＄` for a dollar. */
export const lines = ({ raw: [text] }) =>
  text
    .replaceAll('ˋ', '`')
    .replaceAll('＄', '$')
    .trim()
    .split(/\s*\n\s*| · /);
