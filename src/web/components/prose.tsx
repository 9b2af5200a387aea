/** A sentence from the service, with what it has in backticks or quotation marks set as code. */
export const Prose = ({ text }: { text: string }) => (
  <>
    {text
      .split(/(`[^`]+`|“[^”]+”)/)
      .map((part, index) => (index % 2 ? <code key={index}>{part.slice(1, -1)}</code> : part))}
  </>
);
