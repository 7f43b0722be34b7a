import { memo, type ReactNode, useEffect, useState } from 'react';
import type * as Grammars from './grammars';
import syntax from './syntax.module.css';

type Token = ReturnType<typeof Grammars.refractor.highlight>['children'][number];

let loaded: typeof Grammars | undefined;

function useGrammars(): typeof Grammars | undefined {
  const [grammars, setGrammars] = useState(loaded);
  useEffect(() => {
    if (grammars) return;
    import('./grammars').then(
      (module) => {
        loaded = module;
        setGrammars(module);
      },
      // If the grammars fail to load, the code stays readable without colours.
      () => {},
    );
  }, [grammars]);
  return grammars;
}

function draw(token: Token, index: number): ReactNode {
  if (token.type !== 'element') return token.type === 'text' && token.value;
  return (
    <span key={index} className={[token.properties.className].flat().join(' ')}>
      {token.children.map(draw)}
    </span>
  );
}

/** Code, plain until the grammars have loaded. `language` is a language's name, or a file's. */
export const Highlighted = memo(function Highlighted({ code, language }: { code: string; language: string }) {
  const grammars = useGrammars();
  if (!grammars || code.length > grammars.MAX_BLOCK_CHARS) return code;
  const { children } = grammars.refractor.highlight(code, grammars.languageOf(language));
  return <span className={syntax.colours}>{children.map(draw)}</span>;
});
