// The project in which three agents attempt one task, as it is first committed, and what each of them writes.
import { CHECKED_PROJECT } from './tests';

const SLUG = `/** The part of a post's address that comes from its title. */
export function slug(title) {
  return title
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
}
`;

const TESTS = `import { slug } from '../src/slug.js';

test('words are joined', slug('Hello, world!'), 'hello-world');
`;

export const BLOG = { ...CHECKED_PROJECT, 'src/slug.js': SLUG, 'test/slug.test.js': TESTS };

const withStep = (step: string) => SLUG.replace('    .toLowerCase()\n', `$&    ${step}\n`);
const NEW_TESTS = {
  'test/slug.test.js': `${TESTS}test('accents are dropped', slug('Crème brûlée'), 'creme-brulee');\n`,
};

/** By the model that makes the attempt. The quick one fails the check. */
export const SLUG_EDITS = {
  careful: { 'src/slug.js': withStep(".normalize('NFD')\n    .replace(/\\p{Mark}/gu, '')"), ...NEW_TESTS },
  quick: { 'src/slug.js': withStep(".replace(/[éè]/g, 'e')"), ...NEW_TESTS },
  thorough: {
    'src/letters.js': `export const PLAIN = {
${Object.entries({ a: 'àáâãäå', c: 'çč', e: 'èéêë', i: 'ìíîï', n: 'ñ', o: 'òóôõöø', ss: 'ß', u: 'ùúûü' })
  .flatMap(([plain, letters]) => [...letters].map((letter) => `  ${letter}: '${plain}',\n`))
  .join('')}};
`,
    'src/slug.js': `import { PLAIN } from './letters.js';\n\n${withStep('.replace(/./g, (letter) => PLAIN[letter] ?? letter)')}`,
    ...NEW_TESTS,
  },
};
