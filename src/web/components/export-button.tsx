import { useState } from 'preact/hooks';
import { type Request, send } from '../api/request.ts';
import { formatCount, sentence } from '../words/formats.ts';
import { Icon } from './icon.tsx';

const FORMATS = {
  csv: { label: 'CSV', extension: 'csv' },
  html: { label: 'HTML', extension: 'html' },
  markdown: { label: 'Markdown', extension: 'md' },
};

interface Props {
  /** Of the file. */
  readonly name: string;
  /** The rows on screen, in their order; or what to ask for, which is fetched since a link cannot carry the token. */
  readonly of: readonly object[] | Request;
  readonly format?: keyof typeof FORMATS;
  /** For a paged list: the most rows that its route gives at once. */
  readonly most?: number;
}

export function saveFile(download: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement('a'), { href, download }).click();
  URL.revokeObjectURL(href);
}

/** Saves a table with every column that the service has for it. */
export function ExportButton({ name, of, format = 'csv', most }: Props) {
  const { label, extension } = FORMATS[format];
  const [remark, setRemark] = useState('');

  async function textOf() {
    if (!('route' in of)) return (await import('../../insights/rows/csv.ts')).csvOf(of);
    const response = await send({ ...of, params: { ...of.params, format, cursor: undefined, limit: most } });
    const isCut = response.headers.has('toolscope-next-cursor');
    setRemark(isCut ? `The file has only the first ${most ? formatCount(most) : 'page of'} rows.` : '');
    return response.text();
  }

  // Excel takes a file for UTF-8 only if it starts with a byte order mark.
  const save = async () =>
    saveFile(
      `toolscope-${name.replaceAll(' ', '-')}.${extension}`,
      (format === 'csv' ? '\uFEFF' : '') + (await textOf()),
    );

  return (
    <>
      <span class="muted" role="status">
        {remark}
      </span>
      <button
        type="button"
        aria-label={`Export ${name} as ${label}`}
        onClick={() => save().catch(({ message }: Error) => setRemark(sentence(message)))}
      >
        <Icon name="download" /> {label}
      </button>
    </>
  );
}
