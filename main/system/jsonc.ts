import { getNodeValue, type ParseError, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { CodemuxError } from '../../protocol/errors';
import { TOO_DEEP } from '../../protocol/json';
import { MAX_JSON_DEPTH } from '../../protocol/limits';

/** Describes a syntax error in words, such as `comma expected`. */
export function syntaxFault(text: string, { error, offset, length }: ParseError): string {
  if (text.slice(offset, offset + length).includes('\0')) return 'a NUL character, so its encoding may not be UTF-8';
  return printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
}

/** Called before parsing, because deep nesting would overflow the recursive parser's stack. */
function refuseDeep(text: string): void {
  let depth = 0;
  const enter = () => {
    if (++depth > MAX_JSON_DEPTH) throw new CodemuxError('limit', TOO_DEEP);
  };
  const leave = () => void depth--;
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
}

/** Reads JSON as people save it: with comments, trailing commas, a byte-order mark or CRLF. Undefined when empty. */
export function parseJsonc(saved: string): unknown {
  const text = saved.replace(/^\ufeff/, '');
  refuseDeep(text);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  // The library's `parse` would take the key `__proto__` for a prototype.
  if (!first) return tree && structuredClone(getNodeValue(tree));
  const line = text.slice(0, first.offset).split('\n').length;
  throw new CodemuxError('invalid_request', `line ${line}: ${syntaxFault(text, first)}`);
}
