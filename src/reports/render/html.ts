import { COLOURS, escaped, htmlBlock, htmlText, LAYOUT, quiet } from './html-blocks.ts';
import type { Outline } from './outline.ts';

const FONT = "font-family:-apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif";
export const CONTENT_POLICY = "default-src 'none'; style-src 'unsafe-inline'";

const heading = (title: string) => `<h2 style="margin:28px 0 0;font-size:18px;line-height:24px">${escaped(title)}</h2>`;

function findingList({ findings, lead, headline }: Outline): string {
  if (findings.length === 0) return `<p style="margin:20px 0;font-size:17px">${htmlText(headline)}</p>`;
  const rows = findings.map(
    ({ text, note = '' }, index) =>
      `<tr><td valign="top" width="28" style="padding:8px 0;font-size:20px;font-weight:700;color:${COLOURS.bar}">${index + 1}</td><td style="padding:8px 0"><div style="font-size:16px;font-weight:600">${htmlText(text)}</div><div style="color:${COLOURS.quiet}">${htmlText(note)}</div></td></tr>`,
  );
  return `${lead ? heading(lead) : ''}<table ${LAYOUT} style="margin:8px 0 14px;font-size:15px;line-height:22px">\n${rows.join('\n')}</table>`;
}

function tileRow({ tiles }: Outline): string {
  const rule = `1px solid ${COLOURS.line}`;
  const cells = tiles.map(
    ({ label, text, note }) =>
      `<td valign="top" style="padding:12px 10px 12px 0;border-top:${rule};border-bottom:${rule};white-space:nowrap">${quiet(label)}<div class="figure" style="font-size:22px;line-height:30px;font-weight:700">${escaped(text)}</div>${quiet(note)}</td>`,
  );
  return cells.length > 0 ? `<table ${LAYOUT}><tr>${cells.join('\n')}</tr></table>` : '';
}

/** One file, with no script and nothing to fetch. The style sheet only refines what the inline styles do. */
export function htmlOf(outline: Outline): string {
  const { title, period, notes, sections, footer } = outline;
  const body = sections.map(
    (section) => `<div class="section">${heading(section.title)}\n${section.blocks.map(htmlBlock).join('\n')}</div>`,
  );
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${CONTENT_POLICY}">
<title>${escaped(`${title}, ${period}`)}</title>
<style>
td{font-variant-numeric:tabular-nums}
@media (max-width:400px){.figure{font-size:18px!important}}
@page{margin:16mm}
@media print{body{zoom:.8}.page>div{max-width:none!important}.page{padding:0!important}.section,tr{break-inside:avoid}}
</style>
</head>
<body style="margin:0;background:#fff">
<table ${LAYOUT} style="table-layout:fixed"><tr><td align="center" class="page" style="padding:24px 16px">
<div role="main" style="max-width:640px;text-align:left;${FONT};font-size:15px;line-height:22px;color:${COLOURS.ink};overflow-wrap:anywhere">
<h1 style="margin:0;font-size:26px;line-height:32px">${escaped(title)}</h1>
<p style="margin:4px 0 0;color:${COLOURS.quiet}">${[period, ...notes].map(htmlText).join('<br>')}</p>
${findingList(outline)}
${tileRow(outline)}
${body.join('\n')}
<div style="margin-top:28px;padding-top:10px;border-top:1px solid ${COLOURS.line}">${quiet(footer)}</div>
</div>
</td></tr></table>
</body>
</html>
`;
}
