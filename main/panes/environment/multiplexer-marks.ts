import { findExecutable } from '../../terminals/executables';

/** The variable by which a start-up file knows that it already runs in each multiplexer. The values name no session. */
const MARKS = {
  tmux: { TMUX: '/dev/null,0,0' },
  screen: { STY: 'codemux' },
  zellij: { ZELLIJ: '0' },
};

/**
 * Variables that keep a start-up file from starting a multiplexer, as with `[ -z "$TMUX" ] && exec tmux`, when the shell
 * has something else to run. The caller removes them once the start-up files have been read.
 */
export const multiplexerMarks = (env: Record<string, string>): Record<string, string> =>
  Object.assign({}, ...Object.entries(MARKS).map(([program, mark]) => findExecutable(program, env) && mark));
