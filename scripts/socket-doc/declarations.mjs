// Reads what the schemas lack from the source files: the types of results and events, and their comments.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parseSync, Visitor } from 'vite';

/** @typedef {{ name: string, type: string, comment: string }} Member */
/** @typedef {{ start: number, end: number }} Span */

/** @param {string} folder @param {string[]} files */
export function readDeclarations(folder, files) {
  /** @type {Map<string, Member>} */
  const methods = new Map();
  /** @type {Map<string, { file: string, members: Member[] }>} */
  const types = new Map();

  for (const file of files) {
    const source = readFileSync(path.join(folder, file), 'utf8');
    const { program, comments } = parseSync(file, source);
    /** @param {Span | undefined} span */
    const textOf = (span) => (span ? source.slice(span.start, span.end).replace(/\s+/g, ' ') : '');
    /** @param {Span & { key: Span, optional?: boolean }} node @param {Span | undefined} type @returns {Member} */
    const memberOf = (node, type) => {
      const above = comments.find(({ end }) => end <= node.start && source.slice(end, node.start).trim() === '');
      const comment = above?.value.replace(/(\s*(^|\n *)\*)+\s*/g, ' ').trim() ?? '';
      return { name: textOf(node.key).replaceAll("'", '') + (node.optional ? '?' : ''), type: textOf(type), comment };
    };

    new Visitor({
      Property(node) {
        if (node.value.type !== 'CallExpression' || !/^(action|returning)\b/.test(textOf(node.value))) return;
        const { callee } = node.value;
        const method = memberOf(node, callee.type === 'CallExpression' ? callee.typeArguments?.params[0] : undefined);
        methods.set(method.name, method);
      },
      TSInterfaceDeclaration({ id, body }) {
        const members = body.body.flatMap((node) =>
          node.type === 'TSPropertySignature' ? memberOf(node, node.typeAnnotation?.typeAnnotation) : [],
        );
        types.set(id.name, { file, members });
      },
      TSTypeAliasDeclaration: ({ id }) => void types.set(id.name, { file, members: [] }),
    }).visit(program);
  }
  return { methods, types };
}
