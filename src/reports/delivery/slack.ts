import { shortened } from '../../insights/rows/in-words.ts';
import type { Send } from './letter.ts';
import { post } from './webhook.ts';

const HEADER_CHARACTERS = 150;
/** Slack allows 3,000 in a section and 50 blocks, but refuses messages of about 13,000 in all. */
const SECTION_CHARACTERS = 800;
const MOST_SECTIONS = 12;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const escaped = (text: string) => text.replace(/[&<>]/g, (mark) => ENTITIES[mark] as string);

/** In `plain_text`, Slack makes no link, mention or emphasis. A cut never leaves half an entity. */
const plain = (text: string, most: number) => ({
  type: 'plain_text',
  text: shortened(escaped(text), most).replace(/&[a-z]*…$/, '…'),
  emoji: false,
});

export const toSlack =
  (url: string): Send =>
  ({ heading, subject, paragraphs, link }, attempt) => {
    const { text } = plain(subject, SECTION_CHARACTERS);
    const opener = link && { type: 'mrkdwn', text: `<${escaped(link)}|Open in toolscope>`, verbatim: true };
    const blocks = [
      { type: 'header', text: plain(heading, HEADER_CHARACTERS), block_id: attempt.id },
      ...paragraphs.slice(0, MOST_SECTIONS).map((each) => ({ type: 'section', text: plain(each, SECTION_CHARACTERS) })),
      ...(opener ? [{ type: 'context', elements: [opener] }] : []),
    ];
    return post(url, JSON.stringify({ text, mrkdwn: false, unfurl_links: false, blocks }), attempt);
  };
