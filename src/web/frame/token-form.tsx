import { type Refusal, token } from '../api/request.ts';

export function TokenForm({ refusal: { message, signIn } }: { refusal: Refusal }) {
  function submit(event: SubmitEvent) {
    event.preventDefault();
    const typed = `${new FormData(event.currentTarget as HTMLFormElement).get('token')}`;
    token.set(typed.trim().replace(/^Bearer +/i, ''));
  }
  return (
    <form class="panel token-form" onSubmit={submit}>
      <img src="favicon.svg" alt="" width={36} height={36} />
      <h1>{signIn ? 'Sign in to toolscope' : 'toolscope needs a read token'}</h1>
      {signIn && (
        <button
          type="button"
          class="primary"
          onClick={() => token.set(null, `${signIn}?to=${encodeURIComponent(location.hash)}`)}
        >
          Sign in with your company account
        </button>
      )}
      <p class="muted">
        {signIn ? 'Or use a read token.' : 'Whoever runs the service has one.'} It is kept only in this tab.
      </p>
      <label>
        Read token
        <input name="token" type="password" required pattern="[ -~]+" autocomplete="current-password" />
      </label>
      {token.get() !== null && (
        <p class="notice bad" role="alert">
          Refused: {message}.
        </p>
      )}
      <button type="submit" class={signIn ? undefined : 'primary'}>
        Open the dashboard
      </button>
    </form>
  );
}
