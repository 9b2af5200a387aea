import { useContext, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { RevisionContext, useAnswer } from '../api/use-answer.ts';
import { Empty, Loaded, Withheld } from '../components/loaded.tsx';
import { FirstRecord } from '../pages/first-record.tsx';
import { PlaceContext, useAddress, usePlace } from '../place/place.ts';
import { Banner } from './banner.tsx';
import { PageHeader } from './page-header.tsx';
import { isOpenTo, pageAt, SECTIONS } from './pages.ts';
import { OPTIONAL_DIMENSIONS, type Service, ServiceContext, useService } from './service.ts';
import { Sidebar } from './sidebar.tsx';
import { TokenForm } from './token-form.tsx';

const WATCH_EVERY_MS = { beforeCalls: 2000, after: 10_000 };

export function App() {
  const access = useAnswer('/access');
  if (access.answer) return <Watched access={access.answer} />;
  return (
    <main class="alone">
      {access.refusal?.status === 401 ? (
        <TokenForm refusal={access.refusal} />
      ) : (
        <Loaded asking={access}>{() => null}</Loaded>
      )}
    </main>
  );
}

/** Counts the changes of a value, from the first that it has. */
function useRevision(value: string | undefined): number {
  const seen = useRef({ value, count: 0 }).current;
  if (seen.value !== undefined && value !== seen.value) seen.count++;
  seen.value = value;
  return seen.count;
}

/** Watches the service for new data, and for faults. */
function Watched({ access }: Pick<Service, 'access'>) {
  const [hasCalls, setHasCalls] = useState(false);
  const watching = useAnswer('/status', {}, { againAfter: WATCH_EVERY_MS[hasCalls ? 'after' : 'beforeCalls'] });
  const { answer: status, refusal } = watching;
  useEffect(() => setHasCalls(Boolean(status?.calls)), [status]);
  const revision = useRevision(
    status && `${!refusal} ${status.calls} ${status.last_received} ${status.upgrade_progress}`,
  );
  return (
    <RevisionContext.Provider value={revision}>
      <Dashboard access={access} watching={watching} />
    </RevisionContext.Provider>
  );
}

function Dashboard({ access, watching }: Omit<Service, 'contents'>) {
  const place = useAddress();
  const contents = useAnswer('/contents', { among: OPTIONAL_DIMENSIONS });
  const status = watching.answer;
  const isEmpty = !access.limited && status?.rows.length === 0 && status.calls === 0;

  // As after loading a page: back to the top, with the keyboard at the start of the content.
  const main = useRef<HTMLElement>(null);
  const address = `${place.page}/${place.id}`;
  const shown = useRef(address);
  useLayoutEffect(() => {
    if (shown.current === address) return;
    shown.current = address;
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [address]);

  if (!contents.answer) {
    return (
      <main class="alone">
        <Loaded asking={contents}>{() => null}</Loaded>
      </main>
    );
  }
  return (
    <ServiceContext.Provider value={{ access, contents: contents.answer, watching }}>
      <PlaceContext.Provider value={place}>
        <div class="frame">
          <Sidebar skip={() => main.current?.focus()} />
          <main ref={main} tabIndex={-1}>
            <Banner />
            {isEmpty && place.page !== 'status' ? <FirstRecord /> : <CurrentPage key={address} />}
          </main>
        </div>
      </PlaceContext.Provider>
    </ServiceContext.Provider>
  );
}

function CurrentPage() {
  const [place, service] = [usePlace(), useService()];
  const page = pageAt(place);
  const isOpen = page && isOpenTo(service, SECTIONS.get(page.section));
  // A list that moved under its reader would lose their place, so other pages change only with the first call.
  const [live, atFirstCall] = [
    useContext(RevisionContext),
    useRevision(service.status && `${service.status.calls > 0}`),
  ];
  return (
    <RevisionContext.Provider value={page?.section === '' && !place.id ? live : atFirstCall}>
      <PageHeader {...(isOpen && page)} title={page?.title ?? 'Not found'} />
      {!page && <Empty>There is no such page. The menu lists them all.</Empty>}
      {page && (isOpen ? <page.View id={place.id ?? ''} /> : <Withheld>Your token may not read this page.</Withheld>)}
    </RevisionContext.Provider>
  );
}
