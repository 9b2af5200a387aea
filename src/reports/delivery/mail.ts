import { Socket } from 'node:net';
import { type Send, Undelivered } from './letter.ts';

interface Mailbox {
  readonly host: string;
  readonly port: number;
  readonly security: 'starttls' | 'tls' | 'none';
  readonly ca: string | undefined;
  readonly auth: { user: string; pass: string } | undefined;
  readonly from: string;
  readonly to: string[];
}

/** With `starttls`, a server that does not offer it gets neither the password nor the mail. */
export const toMail =
  ({ host, port, security, ca, auth, from, to }: Mailbox): Send =>
  async ({ subject, text, html, files }, { id, now, signal }) => {
    const { createTransport } = await import('nodemailer');
    // Our own socket, since a transport cannot be stopped in the middle of a mail.
    const socket = new Socket();
    signal.addEventListener('abort', () => socket.destroy());
    const transport = createTransport({
      host,
      port,
      auth,
      socket,
      tls: { ca },
      disableFileAccess: true,
      disableUrlAccess: true,
      secure: security === 'tls',
      requireTLS: security === 'starttls',
      ignoreTLS: security === 'none',
    });
    try {
      const { accepted, rejected } = await transport.sendMail({
        from,
        to,
        subject,
        text,
        html,
        date: new Date(now),
        messageId: `<${id}@${/@([\w.-]+)/.exec(from)?.[1] ?? 'toolscope.invalid'}>`,
        headers: { 'Auto-Submitted': 'auto-generated' },
        attachments: files
          .filter(({ isAttached }) => isAttached)
          .map(({ name, content }) => ({ filename: name, content })),
      });
      if (rejected.length === 0) return undefined;
      return `the mail server refused ${rejected.length} of ${accepted.length + rejected.length} recipients`;
    } catch (error) {
      const { responseCode, command, response, code, message } = error as Record<string, string | undefined>;
      const isPermanent = Number(responseCode) >= 500;
      if (responseCode)
        throw new Undelivered(`the mail server answered ${responseCode} to ${command}`, { isPermanent });
      throw new Undelivered(`the mail was not sent: ${response ? code : message?.split('\n')[0]}`);
    }
  };
