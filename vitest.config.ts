import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { defineConfig } from 'vitest/config';

/** The folders whose tests run on Windows too. The others need a POSIX shell. */
const PURE = ['main/status', 'main/panes/evidence', 'protocol'];
const ALL = ['main', 'protocol', 'cli', 'renderer', 'hooks', 'scripts'];

/**
 * A mocked module or a replaced global would stay for the next file. And starting a program costs more as the process
 * that starts it grows, so a file that starts programs is quicker in a new one.
 */
function needsOwnProcess(file: string): boolean {
  const text = readFileSync(file, 'utf8');
  const fixtures = text.match(/(?<=from ')\.\S+\.fixture(?=')/g) ?? [];
  return (
    /\bvi\.(mock|doMock|stubGlobal)\(|node:child_process/.test(text) ||
    fixtures.some((name) => needsOwnProcess(path.join(file, '..', `${name}.ts`)))
  );
}

const files = (process.platform === 'win32' ? PURE : ALL).flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.test.ts'))
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`),
);
const isolated = files.filter(needsOwnProcess);

export default defineConfig({
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'pooled',
          include: files,
          exclude: isolated,
          isolate: false,
          setupFiles: 'scripts/test/between-files.ts',
        },
      },
      { extends: true, test: { name: 'isolated', include: isolated } },
    ],
    // Many tests wait for processes and timers, so it takes more workers than cores to keep the machine busy.
    maxWorkers: availableParallelism() + 2,
    // Many tests start real shells and servers, and a busy machine is slow to do so.
    testTimeout: 30_000 * Number(process.env.FUZZ_SCALE ?? 1),
    hookTimeout: 30_000,
    expect: { poll: { timeout: 10_000, interval: 20 } },
  },
});
