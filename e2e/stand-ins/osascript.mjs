// Answers as the script of main/system/processes/macos-arguments.ts does on a Mac, from Linux's /proc.
import { readFileSync } from 'node:fs';

for (const pid of process.argv.slice(6)) {
  try {
    const [args, variables] = ['cmdline', 'environ'].map((file) => readFileSync(`/proc/${pid}/${file}`));
    const count = Buffer.alloc(4);
    count.writeInt32LE(args.filter((byte) => byte === 0).length);
    console.log(pid, Buffer.concat([count, Buffer.from('/program\0\0'), args, variables]).toString('base64'));
  } catch {
    // It has ended.
  }
}
