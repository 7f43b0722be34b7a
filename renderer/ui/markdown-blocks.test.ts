import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import ReactMarkdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { blocksOf } from './markdown-blocks';

const html = (text) =>
  renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, text)).replace(/>\n</g, '><');

const SAMPLE = `# Title

One paragraph
of two lines.

1. First

   \`\`\`sh
   npm test

   npm start
   \`\`\`

2. Second

\`\`\`\`md
\`\`\`

Not a paragraph
\`\`\`
\`\`\`\`

| a | b |
| - | - |
| 1 | 2 |

> Quoted

**The end**
`;

test('blocks read the same apart as together, at every point of a stream', () => {
  expect(blocksOf(SAMPLE)).toHaveLength(6);
  for (let end = 1; end <= SAMPLE.length; end += 7) {
    const text = SAMPLE.slice(0, end);
    expect(blocksOf(text).map(html).join('')).toBe(html(text));
  }
});

test("a link's definition keeps the text whole", () => {
  expect(blocksOf('See [this].\n\n[this]: https://example.com\n')).toHaveLength(1);
});

test('a line of backticks that opens no fence does not hold up the window', () => {
  const before = process.cpuUsage();
  expect(blocksOf(`${'`'.repeat(200_000)}x\`\n\nNext`)).toHaveLength(2);
  expect(process.cpuUsage(before).user).toBeLessThan(2e6);
});
