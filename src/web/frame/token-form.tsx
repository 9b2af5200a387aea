import { token } from '../api/request.ts';

export function TokenForm({ reason }: { reason: string }) {
  function submit(event: SubmitEvent) {
    event.preventDefault();
    const typed = `${new FormData(event.currentTarget as HTMLFormElement).get('token')}`;
    token.set(typed.trim().replace(/^Bearer +/i, ''));
  }
  return (
    <form class="panel token-form" onSubmit={submit}>
      <img src="favicon.svg" alt="" width={36} height={36} />
      <h1>toolscope needs a read token</h1>
      <p class="muted">Whoever runs the service has one. It is kept only in this tab.</p>
      <label>
        Read token
        <input name="token" type="password" required pattern="[ -~]+" autocomplete="current-password" />
      </label>
      {token.get() !== null && (
        <p class="notice bad" role="alert">
          Refused: {reason}.
        </p>
      )}
      <button type="submit" class="primary">
        Open the dashboard
      </button>
    </form>
  );
}
