import { existsSync, openSync, readdirSync } from 'node:fs';

type Stdio = 'ignore' | 'pipe' | number;

let nullDevice: number | undefined;

/**
 * The `stdio` for a child that may outlive the app. On Linux, Chromium's descriptors are inherited, and a child
 * that held on to its single-instance socket would stall the next launch. Node cannot close them, so this maps them to /dev/null.
 */
export function isolatedStdio(standard: [Stdio, Stdio, Stdio]): Stdio[] {
  if (process.platform !== 'linux') return standard;
  nullDevice ??= openSync('/dev/null', 'r');
  // The listing includes the descriptor that it was read through, which is closed by now.
  const open = new Set(
    readdirSync('/proc/self/fd')
      .filter((fd) => existsSync(`/proc/self/fd/${fd}`))
      .map(Number),
  );
  const nullDescriptor = nullDevice;
  return Array.from(
    { length: Math.max(...open) + 1 },
    (_, fd) => standard[fd] ?? (open.has(fd) ? nullDescriptor : 'ignore'),
  );
}
