import type { Question } from '../insights/asking/question.ts';
import { alertFigures } from '../reports/alerts/measures.ts';
import { storedDocuments } from '../reports/host.ts';
import { metricFigures } from '../reports/metrics/metric-figures.ts';
import { teamMarks } from '../reports/metrics/team-metrics.ts';

/** What the service asks its reader threads for itself. These have no route. */
export const INNER_QUESTIONS: readonly Question[] = [storedDocuments, alertFigures, metricFigures, teamMarks];
