// Renders Markdown from a model, which is not trusted: raw HTML stays text, no image loads, and only web links open.
// The parser is large, so no module that loads at start-up imports this file.
import { type ComponentProps, memo } from 'react';
import ReactMarkdown, { type Components, type ExtraProps } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { spelledOut } from '../../protocol/text';
import { CopyButton } from './CopyButton';
import { Highlighted } from './Highlighted';
import styles from './Markdown.module.css';
import { blocksOf, isTooComplex } from './markdown-blocks';

function Link({ href = '', children }: ComponentProps<'a'>) {
  // Any other address stays text. A chat opens it in the editor if it names a file.
  if (!/^https?:\/\//i.test(href))
    return (
      <span title={href} data-address={href}>
        {children}
      </span>
    );
  // A link's text can be anything, so the tooltip shows where it really leads.
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

function CodeBlock({ node }: ExtraProps) {
  const [element] = node?.children ?? [];
  if (element?.type !== 'element') return null;
  const [content] = element.children;
  const code = content?.type === 'text' ? content.value.replace(/\n$/, '') : '';
  const language = String(element.properties.className ?? '').replace('language-', '');
  return (
    <div className={styles.code}>
      <pre>
        <Highlighted code={code} language={language} />
      </pre>
      <CopyButton className={styles.copy} label="Copy code" text={code} />
    </div>
  );
}

/** Drawn as paragraphs, so that a message's headings stay out of the window's outline for screen readers. */
const Heading = ({ node, children }: ComponentProps<'h1'> & ExtraProps) => (
  <p className={styles.heading} data-level={node?.tagName}>
    <strong>{children}</strong>
  </p>
);

const COMPONENTS: Components = {
  a: Link,
  img: ({ src, alt }) => <Link href={src}>{alt ? `Image: ${alt}` : 'Image'}</Link>,
  pre: CodeBlock,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? 'Done' : 'To do'} />,
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, Heading])),
};

interface TreeNode {
  value?: string;
  alt?: string | null;
  children?: TreeNode[];
}

/** Makes invisible characters visible. This runs after parsing, since they can be written as entities too. */
function spellOut(node: TreeNode): void {
  node.value &&= spelledOut(node.value);
  node.alt &&= spelledOut(node.alt);
  node.children?.forEach(spellOut);
}

const PLUGINS = [remarkGfm, () => spellOut];

/** The parser would drop `file://` and `name.ts:12`. `Link` is what keeps all but web addresses from opening. */
const keepAddress = (address: string) => address;

const Block = memo(function Block({ text }: { text: string }) {
  if (isTooComplex(text)) return <p className={styles.plain}>{text}</p>;
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={keepAddress}>
      {text}
    </ReactMarkdown>
  );
});

export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className={styles.markdown}>
      {blocksOf(spelledOut(text)).map((block, index) => (
        <Block key={index} text={block} />
      ))}
    </div>
  );
});
