// Seeded fuzzing. FUZZ_SEED tries other inputs and FUZZ_SCALE multiplies their number. A failure prints its seed.
import assert from 'node:assert';
import fc from 'fast-check';

const FUZZ_SEED = Number(process.env.FUZZ_SEED ?? 7501);
export const FUZZ_SCALE = Number(process.env.FUZZ_SCALE ?? 1);

/** Long enough that a quadratic pattern takes many times `SLOW_MS`, and a linear one a small part of it. */
const PUMPED_CHARS = 150_000;
const SLOW_MS = 2000;

export const seeded = (runs = 100) => ({ seed: FUZZ_SEED, numRuns: Math.ceil(runs * FUZZ_SCALE) });

/** It does not shrink, which for these properties would outlast the test's time and lose the seed. */
export const fuzz = (property, runs) => fc.assert(property, { ...seeded(runs), endOnFailure: true });

/** Counts the processor's time, so a busy machine changes nothing. */
export function quickly(work) {
  const before = process.cpuUsage();
  const result = work();
  const ms = process.cpuUsage(before).user / 1000;
  assert(ms < SLOW_MS, `it took ${ms} ms`);
  return result;
}

/** Null, or one line that a card or a terminal can show as it is. */
export function assertLine(text, max) {
  if (text === null || text === undefined) return;
  assert(typeof text === 'string' && text.length <= max, `not a text of at most ${max}: ${String(text).slice(0, 200)}`);
  assert.doesNotMatch(text, /[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]/u);
}

/** What the runtime says when a value has got past a check. It tells a user nothing. */
export const OBSCURE = /Cannot (read|convert|destructure)|is not (a function|iterable)|call stack|\[object Object\]/;

const piece = fc.constantFrom(
  ...['\0', '\x1b[31m', '\x1b]0;', '\x07', '\x9b', '\r', '\n', '\t', ' ', '\u202e', '\u2028', '\ufeff', '\ud83d', '😀'],
  ...['"', "'", '\\', '{', '}', '[', '](', '(', '<', '**', '`', '$&', '%', '/', ':', '=', '.', '*', '-', '@', 'a', '0'],
  ...['__proto__', 'constructor', 'toString', '{"message":"'],
);
export const oddText = fc.string({ unit: piece, maxLength: 4 });
export const oddNumber = fc.constantFrom(0, -1, 1, 0.5, 2 ** 31, 2 ** 53, 1e308, -1e308);
const oddValue = fc.oneof(
  oddText,
  oddNumber,
  fc.constantFrom(null, true, false, [], {}, [null], [[]], [{}], { toString: 1 }),
  fc.dictionary(oddText, oddText, { maxKeys: 2 }),
);

/** One change to a JSON value. It is a recipe, so that a failure prints short. */
const damage = fc
  .tuple(
    fc.noBias(fc.nat(9999)),
    fc.oneof(
      { weight: 6, arbitrary: fc.record({ put: oddValue }) },
      { weight: 4, arbitrary: fc.record({ add: oddText }) },
      { weight: 2, arbitrary: fc.record({ copy: fc.noBias(fc.nat(9999)) }) },
      { weight: 2, arbitrary: fc.constant({ drop: true }) },
      { weight: 1, arbitrary: fc.record({ pump: oddText.filter(Boolean) }) },
    ),
  )
  .map(([at, change]) => ({ at, ...change }));
export const damages = fc.array(damage, { minLength: 1, maxLength: 3 });

const pumped = (text) => text.repeat(PUMPED_CHARS / text.length);

const placesIn = (value) =>
  typeof value === 'object' && value !== null
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];

const copyOf = (value) => JSON.parse(JSON.stringify(value));

/** A copy of a real value with a few faults deep inside, which therefore gets past the first check. */
export function damaged(original, changes) {
  let value = copyOf(original);
  for (const { at, put, add, copy, drop, pump } of changes) {
    const places = placesIn(value);
    if (places.length === 0) break;
    const [parent, key] = places[at % places.length];
    const [source, sourceKey] = places[(copy ?? 0) % places.length];
    const text = typeof parent[key] === 'string' ? parent[key] : '';
    if (drop) delete parent[key];
    else if (copy !== undefined) parent[key] = copyOf(source[sourceKey]);
    else if (pump) parent[key] = text + pumped(pump);
    else parent[key] = add === undefined ? put : text + add;
    value = copyOf(value);
  }
  return value;
}

/** A file as a crash or a careless editor leaves it. */
export const tear = fc.record({ at: fc.noBias(fc.nat(99_999)), cut: fc.nat(40), put: oddText });
export const torn = (text, { at, cut, put }) =>
  text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut);

/** The ways in which people save JSON. */
export const habits = fc.record({
  mark: fc.constantFrom('', '\ufeff'),
  end: fc.constantFrom('\n', '\r\n'),
  indent: fc.constantFrom('  ', '\t'),
  comma: fc.constantFrom('', ','),
  comment: fc.constantFrom('', ' // a "note", {', ' /* a\n// note */'),
});

export const savedWith = ({ mark, end, indent, comma, comment }, value) =>
  mark +
  `${JSON.stringify(value, null, indent)}\n`
    .replace(/\n(?=[ \t]*[\]}])/g, `${comma}\n`)
    .replaceAll('\n', `${comment}\n`)
    .replaceAll('\n', end);
