import { useEffect } from 'preact/hooks';
import { isOfOrigin } from '../../calls/dimensions.ts';
import { signOut, token } from '../api/request.ts';
import { Icon } from '../components/icon.tsx';
import { Badge } from '../components/name.tsx';
import { hrefOf, usePlace } from '../place/place.ts';
import { keeping } from '../place/scope.ts';
import { isOpenTo, pageAt, SECTIONS } from './pages.ts';
import { useService } from './service.ts';
import { ThemeButton } from './theme-button.tsx';

export function Sidebar({ skip }: { skip(): void }) {
  const [place, service] = [usePlace(), useService()];
  const problems = service.status?.findings.filter(({ level }) => level === 'problem').length;
  // Who and where hold on every page. A filter on the kind of call would silently skew the next page's rates.
  const scope = keeping(place, isOfOrigin);
  const current = pageAt(place)?.section;
  const sections = [...SECTIONS].filter(
    ([page, section]) =>
      isOpenTo(service, section) && (!section.shows || service.has(section.shows) || page === current),
  );
  // On a phone the menu is one row, which scrolls.
  useEffect(() => {
    const link = document.querySelector<HTMLElement>('.sidebar [aria-current="page"]');
    link?.parentElement?.scrollTo({ left: link.offsetLeft - innerWidth / 3 });
  }, [current]);
  return (
    <header class="sidebar">
      <button type="button" class="skip" onClick={skip}>
        Skip to content
      </button>
      <a class="brand" href="#/">
        <img src="favicon.svg" alt="" width={24} height={24} /> toolscope
      </a>
      <nav aria-label="Pages">
        {sections.map(([page, { title, icon }]) => (
          <a key={page} href={hrefOf({ page, ...scope })} aria-current={page === current && 'page'}>
            <Icon name={icon} /> {title}
            {page === 'status' && !!problems && <Badge tone="warn">{problems}</Badge>}
          </a>
        ))}
      </nav>
      <div class="sidebar-foot">
        <ThemeButton />
        {service.access.user !== null && (
          <button type="button" onClick={signOut} title={`Signed in as ${service.access.user}`}>
            <Icon name="lock" /> <span>Sign out</span>
          </button>
        )}
        {token.get() !== null && (
          <button type="button" onClick={() => token.set(null)}>
            <Icon name="lock" /> <span>Forget the token</span>
          </button>
        )}
      </div>
    </header>
  );
}
