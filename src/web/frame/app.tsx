import { useEffect, useRef, useState } from 'preact/hooks';
import { useAnswer } from '../api/use-answer.ts';
import { Empty, Loaded, Withheld } from '../components/loaded.tsx';
import { FirstRecord } from '../pages/first-record.tsx';
import { PlaceContext, useAddress, usePlace } from '../place/place.ts';
import { PageHeader } from './page-header.tsx';
import { isOpenTo, pageAt, SECTIONS } from './pages.ts';
import { type Service, ServiceContext, useService } from './service.ts';
import { Sidebar } from './sidebar.tsx';
import { TokenForm } from './token-form.tsx';

const WATCH_EVERY_MS = 2000;

export function App() {
  const access = useAnswer('/access');
  if (access.answer) return <Dashboard access={access.answer} />;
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

function Dashboard({ access }: Pick<Service, 'access'>) {
  const place = useAddress();
  const [isEmpty, setIsEmpty] = useState(false);
  const status = useAnswer('/status', {}, { againAfter: isEmpty ? WATCH_EVERY_MS : undefined }).answer;
  useEffect(() => status && setIsEmpty(!access.limited && status.rows.length === 0 && status.calls === 0), [status]);

  // As after loading a page: back to the top, with the keyboard at the start of the content.
  const main = useRef<HTMLElement>(null);
  const address = `${place.page}/${place.id}`;
  const shown = useRef(address);
  useEffect(() => {
    if (shown.current === address) return;
    shown.current = address;
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [address]);

  return (
    <ServiceContext.Provider value={{ access, status }}>
      <PlaceContext.Provider value={place}>
        <div class="frame">
          <Sidebar skip={() => main.current?.focus()} />
          <main ref={main} tabIndex={-1}>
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
  return (
    <>
      <PageHeader title={page?.title ?? 'Not found'} dimensions={isOpen ? page.dimensions : undefined} />
      {!page && <Empty>There is no such page. The menu lists them all.</Empty>}
      {page && (isOpen ? <page.View id={place.id ?? ''} /> : <Withheld>Your token may not read this page.</Withheld>)}
    </>
  );
}
