import { appendFileSync, mkdirSync, readFileSync, rmdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Notices } from '../../system/notices';
import { tempFolder } from '../../system/temp.fixture';
import { asText, lastLinesOf } from './as-text';
import { Transcript } from './transcript';
import { TranscriptFile } from './transcript-file';

function setUp() {
  const file = path.join(tempFolder(), 'transcript.jsonl');
  const notices = new Notices();
  const open = () => {
    const opened = new Transcript(new TranscriptFile(file), notices);
    onTestFinished(() => opened.stopSaving());
    return opened;
  };
  const note = (transcript, ...texts) => {
    for (const text of texts) transcript.add({ type: 'notice', text });
    transcript.save();
  };
  return {
    file,
    notices,
    open,
    note,
    transcript: open(),
    saved: () =>
      open()
        .items()
        .map(({ text }) => text),
  };
}

test('a save appends only what has changed, however long the transcript is', () => {
  const { file, transcript, note, saved } = setUp();
  note(transcript, ...Array(10_000).fill('Earlier'));
  transcript.say('m', 'assistant', 'One');
  transcript.save();
  const before = readFileSync(file, 'utf8');
  for (const word of [' two', ' three']) transcript.say('m', 'assistant', word);
  transcript.save();
  expect(readFileSync(file, 'utf8') === `${before}{"id":"m","from":3,"text":" two three"}\n`).toBe(true);
  expect(saved().slice(9999)).toEqual(['Earlier', 'One two three']);
});

test('a damaged line and a torn last one lose nothing else, and stay in the file', () => {
  const { file, transcript, open, note, saved } = setUp();
  note(transcript, 'one', 'two', 'three');
  writeFileSync(file, readFileSync(file, 'utf8').replace('"two"', '"tw'));
  appendFileSync(file, '{"item":{"id":"x","at');
  note(open(), 'four');
  const damaged = (line) => expect.stringContaining(`Line ${line} of the saved transcript is damaged`);
  expect(saved()).toEqual(['one', damaged(3), 'three', damaged(5), 'four']);
  expect(readFileSync(file, 'utf8')).toContain('"tw}');
});

test('one from a newer version is refused, untouched', () => {
  const { file, transcript, note, notices } = setUp();
  writeFileSync(file, '{"version":2}\nwho knows\n');
  expect(() => transcript.items()).toThrow(/newer Codemux/);
  note(transcript, 'one');
  expect(notices.all[0].text).toMatch(/newer Codemux/);
  expect(readFileSync(file, 'utf8')).toBe('{"version":2}\nwho knows\n');
});

test('what could not be saved is told of once, and saved when it can be', () => {
  const { file, transcript, note, notices, saved } = setUp();
  mkdirSync(file);
  note(transcript, 'one');
  note(transcript, 'two');
  expect(notices.all).toHaveLength(1);
  rmdirSync(file);
  transcript.save();
  expect([saved(), notices.all]).toEqual([['one', 'two'], []]);
});

test.each([
  ['streamed', (transcript, line) => transcript.append('t', line)],
  ['given whole', (transcript, _, output) => transcript.updateCall('t', { output })],
])('endless output, %s, keeps its start and its end, and does not fill the disk', (_, write) => {
  const { file, transcript, open } = setUp();
  transcript.updateCall('t', { verb: 'Run', subject: 'yes' });
  let output = '';
  for (let step = 0; step < 200; step++) {
    const line = `${step} ${'y'.repeat(10_000)} ${step}\n`;
    output += line;
    write(transcript, line, output);
    transcript.save();
  }
  transcript.updateCall('t', { state: 'done' });
  transcript.save();
  expect(open().items()[0].output).toMatch(/^0 y.*the middle is left out.*y 199\n$/s);
  expect(statSync(file).size).toBeLessThan(150_000);
});

test('a long stream is folded when it is read', () => {
  const { file, transcript, saved } = setUp();
  for (let word = 0; word < 2500; word++) {
    transcript.say('m', 'assistant', 'x');
    transcript.save();
  }
  expect(saved()).toEqual(['x'.repeat(2500)]);
  expect(statSync(file).size).toBeLessThan(3000);
  transcript.say('m', 'assistant', 'y');
  transcript.save();
  expect(saved()).toEqual([`${'x'.repeat(2500)}y`]);
});

test('cards that a crash left open come back closed', () => {
  const { transcript, open } = setUp();
  transcript.updateCall('t', { state: 'background' });
  const asking = { kind: 'text', text: 'Which?', choices: [] };
  transcript.put({ id: 'r', at: 1, type: 'request', asking, question_id: 'q1', outcome: null });
  transcript.save();
  expect(transcript.items()).toMatchObject([{ state: 'background' }, { question_id: 'q1' }]);
  expect(open().items()).toMatchObject([{ state: 'stopped' }, { question_id: null, outcome: 'Not answered' }]);
});

test('as text it gives the last lines, without thinking or escape sequences', () => {
  const { transcript } = setUp();
  transcript.add({ type: 'user', text: 'Go', images: [] });
  transcript.say('h', 'thinking', 'Hmm');
  transcript.updateCall('t', { verb: 'Run', subject: 'ls', output: '\x1b[31ma\x1b[0m\r\nb\x07\n', state: 'done' });
  transcript.say('m', 'assistant', 'Done.');
  const text = 'You: Go\n\nRun: ls (done)\n  a\n  b‹U+0007›\n\nDone.';
  expect(asText(transcript.items(), 7)).toEqual({ text, truncated: false });
  expect(asText(transcript.items(), 1)).toEqual({ text: 'Done.', truncated: true });
});

test('the last lines of a long transcript are those of the whole, and cost only its end', () => {
  const { transcript, open, note } = setUp();
  transcript.updateCall('server', { verb: 'Run', subject: 'serve', state: 'background' });
  note(transcript, ...Array.from({ length: 3000 }, (_, index) => `Café "id":"${index}" ${'…'.repeat(150)}`));
  // An early card that changes late keeps its place.
  transcript.updateCall('server', { output: 'Listening', state: 'done' });
  transcript.save();
  transcript.say('m', 'assistant', 'Not saved yet.');
  for (const one of [transcript, open()]) {
    for (const count of [5, 2000, 7000]) expect(lastLinesOf(one, count)).toEqual(asText(one.items(), count));
  }
  const parse = vi.spyOn(JSON, 'parse');
  onTestFinished(() => parse.mockRestore());
  lastLinesOf(open(), 5);
  expect(parse.mock.calls.length).toBeLessThan(1000);
});

test('a message past its bound is not cut afresh for each word, and still ends with its last', () => {
  const { transcript, saved } = setUp();
  let wholeChanges = 0;
  transcript.changed.on(({ from }) => (wholeChanges += from === null));
  for (let word = 0; word < 60_000; word++) transcript.say('m', 'assistant', `${word} `.padStart(10));
  expect(wholeChanges).toBeLessThan(10);
  expect(transcript.items()[0].text.slice(-6)).toBe('59999 ');
  transcript.say('m', 'assistant', 'End');
  transcript.settle([]);
  expect(saved()[0]).toMatch(/^ +0 .*the middle is left out.* 59999 End$/s);
});
