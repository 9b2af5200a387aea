import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { type Socket, SocketAddress } from 'node:net';
import { endianness } from 'node:os';

const TABLES = ['/proc/net/tcp', '/proc/net/tcp6'];
/** The kernel writes a table a page at a time, and can pass over a row while sockets come and go. */
const LOOKS = 3;

/** Whether this system names the owner of a loopback connection. WSL 1 has the table, and leaves it blank. */
export function canTellAccounts(): boolean {
  try {
    return process.platform === 'linux' && readFileSync('/proc/net/tcp', 'latin1').includes('uid');
  } catch {
    return false;
  }
}

let lastRead: Promise<unknown> = Promise.resolve();
let nextRead: Promise<string> | undefined;

/** The tables, from a read that starts after this call. Connections that come in a burst share one. */
function readTables(): Promise<string> {
  nextRead ??= lastRead.then(async () => {
    nextRead = undefined;
    return (await Promise.all(TABLES.map((file) => readFile(file, 'latin1').catch(() => '')))).join('');
  });
  lastRead = nextRead;
  return nextRead;
}

/** A socket of either family can be one end of an IPv4 connection. */
const unmapped = (address = '') => address.replace(/^::ffff:(?=\d+\.)/, '');

/** A table gives an address as 32-bit words, in the machine's byte order. */
function addressOf(hex = ''): string {
  const bytes = Buffer.from(hex, 'hex');
  if (endianness() === 'LE') bytes.swap32();
  if (bytes.length === 4) return bytes.join('.');
  const address = bytes.toString('hex').replace(/.{4}(?!$)/g, '$&:');
  return unmapped(new SocketAddress({ address, family: 'ipv6' }).address);
}

/** The account that holds the other end. The columns are those of the kernel's proc_net_tcp.rst. */
async function ownerOf({ remoteAddress, remotePort, localAddress, localPort }: Socket): Promise<number | undefined> {
  const end = (port = 0) => `(\\w+):${port.toString(16).toUpperCase().padStart(4, '0')}`;
  const row = new RegExp(`: ${end(remotePort)} ${end(localPort)}(?: +\\S+){4} +(\\d+) +\\d+ (\\d+)`, 'g');
  for (let look = 0; look < LOOKS; look++) {
    for (const [, theirs, ours, uid, inode] of (await readTables()).matchAll(row)) {
      const isThis = addressOf(theirs) === unmapped(remoteAddress) && addressOf(ours) === unmapped(localAddress);
      // A socket that its program has closed has no inode, and is listed as root's.
      if (isThis && inode !== '0') return Number(uid);
    }
  }
  return undefined;
}

const verdicts = new WeakMap<Socket, Promise<boolean>>();

/** Whether a connection comes from the account that runs this process, or from root. */
export function isOwnAccount(socket: Socket): Promise<boolean> {
  const verdict = verdicts.get(socket) ?? ownerOf(socket).then((uid) => uid === 0 || uid === process.geteuid?.());
  verdicts.set(socket, verdict);
  return verdict;
}
