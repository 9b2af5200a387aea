import { useEffect } from 'preact/hooks';
import { Icon } from '../components/icon.tsx';
import { Badge, ColouredName } from '../components/name.tsx';
import { usePlace } from '../place/place.ts';
import { OWN_ZONE, zone } from '../place/zone.ts';
import { CopyLink } from './copy-link.tsx';
import { FilterChips } from './filter-chips.tsx';
import { FilterMenu } from './filter-menu.tsx';
import type { Page } from './pages.ts';
import { RangePicker } from './range-picker.tsx';
import { useService } from './service.ts';

export function PageHeader({ title, dimensions, isTimeless }: Omit<Page, 'View'>) {
  const { page, id } = usePlace();
  const { status, access } = useService();
  const className = page === 'classes' ? id : undefined;
  useEffect(() => {
    document.title = `${className ?? title} · toolscope`;
  }, [title, className]);

  const limits = Object.entries(access.filter).map(([dimension, values]) => `${dimension} ${values.join(' or ')}`);
  if (access.aggregates_only) limits.push('aggregates');
  return (
    <>
      <div class="page-header">
        <h1>{className ? <ColouredName value={className} /> : title}</h1>
        {status?.generated && <Badge tone="warn">Generated traffic</Badge>}
        {limits.length > 0 && (
          <Badge>
            <Icon name="lock" /> {access.user === null ? 'Your token sees' : 'You see'} only {limits.join(', ')}
          </Badge>
        )}
        {zone() !== OWN_ZONE && <Badge>Times in {zone()}</Badge>}
        {dimensions && (
          <div class="actions">
            <FilterMenu dimensions={dimensions} isTimeless={isTimeless} />
            {!isTimeless && <CopyLink />}
            {!isTimeless && <RangePicker />}
          </div>
        )}
      </div>
      {(dimensions || isTimeless) && <FilterChips dimensions={dimensions} isTimeless={isTimeless} />}
    </>
  );
}
