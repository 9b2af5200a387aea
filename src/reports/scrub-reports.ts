import { maskRule } from '../permissions/audit/audit.ts';
import type { DocumentChange, StoreReader } from '../store/contract.ts';
import { headlineOf } from './content/findings.ts';
import { readDocuments, saved } from './documents.ts';

/**
 * The changes, for `putDocuments`, that take out of stored reports each proposed rule that holds a secret. Unless all
 * command text is kept, every rule goes, since a report does not say where a rule's commands ran.
 */
export async function scrubReports(store: StoreReader, keepsCommands: boolean): Promise<DocumentChange[]> {
  const changes: DocumentChange[] = [];
  for (const run of await readDocuments(store, 'report_run')) {
    const [report] = await readDocuments(store, 'report_content', { id: run.id });
    const gone = report?.rules?.map(({ rule }) => rule).filter((rule) => !keepsCommands || maskRule(rule) !== rule);
    if (!report || !gone?.length) continue;
    const stays = ({ subject }: { subject: string | null }) => !gone.includes(subject ?? '');
    const scrubbed = {
      ...report,
      rules: report.rules?.filter(({ rule }) => !gone.includes(rule)) ?? null,
      findings: report.findings.filter(stays),
      priorities: report.findings.slice(0, report.priorities ?? 0).filter(stays).length,
      warnings: [...report.warnings, 'Proposed rules were removed from this report when the database was scrubbed.'],
    };
    changes.push(saved('report_content', run.id, scrubbed));
    changes.push(saved('report_run', run.id, { ...run, headline: headlineOf(scrubbed) }));
  }
  return changes;
}
