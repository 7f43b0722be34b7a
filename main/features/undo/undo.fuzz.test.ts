// Interleaves turns, the user's edits, commits, renames, undos, redos and restarts in a real repository. Every line that
// is ever written is unique, so the test can tell whose lines an undo took away or brought back without merging itself.
import { chmodSync, mkdirSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FUZZ_SCALE, fuzz } from '../../system/fuzz.fixture';
import { createProject, numbered } from './project.fixture';

const pick = fc.noBias(fc.nat(999));
const kinds = ['insert', 'insert', 'insert', 'replace', 'replace', 'delete', 'create', 'remove', 'rename', 'chmod'];
const edit = fc.record({ kind: fc.noBias(fc.constantFrom(...kinds)), file: pick, line: pick });
const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
const weighted = (weight, fields) => ({ weight, arbitrary: fc.record(fields) });
const step = fc.oneof(
  weighted(5, { turn: edits }),
  weighted(3, { user: edits }),
  weighted(1, { commit: fc.constant(true) }),
  weighted(1, { restart: fc.constant(true) }),
  weighted(4, { undo: pick, part: fc.constantFrom('turn', 'turn', 'file', 'hunk'), which: pick }),
  weighted(3, { redo: pick }),
  weighted(2, { thereAndBack: fc.integer({ min: 1, max: 3 }) }),
);

/** `path: line` for each line of each file. */
const placedLines = (files) =>
  Object.entries(files).flatMap(([name, content]) =>
    (content.match(/[a-z]+\d* \d+/g) ?? []).map((line) => `${name}: ${line}`),
  );
const bare = (lines) => lines.map((line) => line.split(': ')[1]);
const without = (lines, others) => lines.filter((line) => !others.includes(line));

/** The lines that appeared and vanished. `moved` has those of renamed files too. */
function difference(before, after) {
  const [old, now] = [placedLines(before), placedLines(after)];
  const moved = { added: bare(without(now, old)), removed: bare(without(old, now)) };
  return { added: without(bare(now), bare(old)), removed: without(bare(old), bare(now)), moved };
}

class Run {
  project = createProject({
    'a.txt': numbered('a', 30),
    'src/b.txt': numbered('b', 30),
    'c.bin': `\0${numbered('c', 30)}`,
  });
  turns = [];
  undos = [];
  serial = 0;

  constructor(seen) {
    this.seen = seen;
  }

  edit({ kind, file, line }) {
    const { project } = this;
    const names = Object.keys(project.files());
    const name = names[file % names.length];
    const serial = ++this.serial;
    const fresh = `${['', 'src/', 'deep/er/'][line % 3]}f${serial}`;
    if (kind === 'create' || !name)
      return project.write(fresh, numbered(`new${serial}`, 30).replaceAll('\n', line % 2 ? '\n' : '\r\n'));
    if (kind === 'remove') return project.remove(name);
    if (kind === 'chmod') return chmodSync(project.at(name), statSync(project.at(name)).mode ^ 0o111);
    if (kind === 'rename') {
      mkdirSync(path.dirname(project.at(fresh)), { recursive: true });
      return renameSync(project.at(name), project.at(fresh));
    }
    const lines = project.read(name).split('\n');
    const written = kind === 'delete' ? [] : [`edit ${serial}`];
    project.write(name, lines.toSpliced(line % (lines.length - 1), kind === 'insert' ? 0 : 1, ...written).join('\n'));
  }

  async turn(edits) {
    const start = this.project.files();
    const turn = await this.project.turn(() => edits.forEach(this.edit, this));
    const end = this.project.files();
    if (JSON.stringify(start) !== JSON.stringify(end)) this.turns.push({ turn, start, end, ...difference(start, end) });
  }

  /** Runs an undo or a redo that takes back `earlier`, which is the difference that a turn or an undo made. */
  async reverse(run, earlier, isWhole) {
    const [before, git] = [this.project.files(), this.project.gitState()];
    const result = await run();
    const after = this.project.files();
    expect(this.project.gitState()).toEqual(git);
    this.seen.add(result.outcome);
    if (result.outcome === 'conflict') {
      expect(result.conflicts).not.toEqual([]);
      expect(after).toEqual(before);
      expect(before, 'it refused although nothing had changed since').not.toEqual(earlier.end);
      return null;
    }
    const made = difference(before, after);
    expect(without(made.removed, isWhole ? earlier.added : earlier.moved.added), 'later work was lost').toEqual([]);
    expect(without(made.added, earlier.moved.removed), 'a later deletion was lost').toEqual([]);
    if (isWhole) {
      const lines = bare(placedLines(after));
      expect(without(earlier.removed, lines), 'lines did not come back').toEqual([]);
      expect(without(earlier.added, lines), 'lines were not taken away').toEqual(earlier.added);
      if (JSON.stringify(before) === JSON.stringify(earlier.end)) expect(after).toEqual(earlier.start);
    }
    return { id: result.undo_id, target: result.target, start: before, end: after, ...made };
  }

  async partOf(turn, part, which) {
    const { start, end } = this.project.setup.turns[turn - 1];
    const repository = await this.project.snapshots.repository(this.project.folder);
    const patches = (await repository.text('diff-tree', '-p', '-M', start.tree, end.tree))
      .split(/^diff --git \S+ b\//m)
      .slice(1);
    const patch = patches[which % patches.length];
    const hunks = [...patch.matchAll(/^@@ -(\d+),(\d+) \+(\d+),(\d+)/gm)].map((match) => match.slice(1).map(Number));
    const [old_start, old_lines, new_start, new_lines] = hunks[which % hunks.length] ?? [];
    const hunk = part === 'hunk' && hunks.length > 0 ? { old_start, old_lines, new_start, new_lines } : undefined;
    return { turn, path: patch.split('\n')[0], hunk };
  }

  async undo(index, part = 'turn', which = 0) {
    const isUndone = (turn, path) => this.undos.some(({ target }) => target.turn === turn && target.path === path);
    const open = this.turns.filter(({ turn }) => !isUndone(turn));
    const earlier = open.at(-1 - (index % Math.min(open.length, 3)));
    if (!earlier) return null;
    const target = part === 'turn' ? { turn: earlier.turn } : await this.partOf(earlier.turn, part, which);
    if (isUndone(target.turn, target.path)) return null;
    const undone = await this.reverse(() => this.project.undo(target), earlier, part === 'turn');
    if (undone) this.undos.push(undone);
    return undone;
  }

  async redo(index) {
    const undone = this.undos.at(-1 - (index % Math.min(this.undos.length, 2)));
    if (!undone) return;
    const which = undone === this.undos.at(-1) ? {} : { undo_id: undone.id };
    if (await this.reverse(() => this.project.redo(which), undone, true)) this.undos = without(this.undos, [undone]);
  }

  async thereAndBack(count) {
    const before = this.project.files();
    let undone = 0;
    while (undone < count && (await this.undo(0))) undone++;
    for (; undone > 0; undone--) await this.redo(0);
    expect(this.project.files()).toEqual(before);
  }

  async take({ turn, user, commit, restart, undo, part, which, redo, thereAndBack }) {
    if (turn) await this.turn(turn);
    else if (user) user.forEach(this.edit, this);
    else if (commit) this.project.commit();
    else if (restart) await this.project.restart();
    else if (thereAndBack) await this.thereAndBack(thereAndBack);
    else if (part) await this.undo(undo, part, which);
    else await this.redo(redo);
  }
}

test.for([
  [1, ''],
  [3, '@full'],
])(
  'undo then redo gives the same bytes, and later work is never lost: %i runs %s',
  { timeout: 120_000 * FUZZ_SCALE },
  async ([runs]) => {
    const seen = new Set();
    await fuzz(
      fc.asyncProperty(fc.array(step, { minLength: 16, maxLength: 24 }), async (steps) => {
        const run = new Run(seen);
        for (const one of steps) await run.take(one);
      }),
      runs,
    );
    expect([...seen]).toEqual(expect.arrayContaining(['undone', 'redone']));
  },
);
