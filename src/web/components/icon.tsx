const PATHS = {
  overview: 'M3 13V8M8 13V3M13 13V6',
  advice: 'M6 13.5h4M6 11c0-1.5-2-2.2-2-4.7a4 4 0 0 1 8 0C12 8.8 10 9.5 10 11z',
  risks: 'M8 2.5 2 13h12zM8 6.5v3M8 11.2v.1',
  failures: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M6 6l4 4M10 6l-4 4',
  calls: 'm3 4 4 4-4 4M9 12h4',
  sessions: 'M2.5 4h6M5.5 8h8M4 12h5',
  usage: 'M8 2.5a5.5 5.5 0 1 0 5.5 5.5H8zM10.5 2.5l3 3',
  audit: 'M8 2 3 4v4c0 3 2 5 5 6 3-1 5-3 5-6V4z',
  computers: 'M2 3h7v5H2zM7 10.5V13h7V8h-2.5',
  reports: 'M2.5 4h11v8h-11zM2.5 4.5 8 9l5.5-4.5',
  status: 'M2 8h2.5L6.5 3l3 10 2-5H14',
  download: 'M8 3v7M5 7.5l3 3 3-3M3.5 13h9',
  copy: 'M6 6h7v7H6zM3 10V3h7',
  tick: 'm3.5 8.5 3 3 6-7',
  close: 'm4 4 8 8M12 4l-8 8',
  plus: 'M8 3.5v9M3.5 8h9',
  theme: 'M13 9.5A5.5 5.5 0 1 1 6.5 3 4.5 4.5 0 0 0 13 9.5z',
  lock: 'M3.5 7h9v6h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2',
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
