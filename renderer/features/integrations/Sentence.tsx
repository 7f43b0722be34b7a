import { createElement, Fragment } from 'react';
import { withTildes } from '../../../protocol/tildes';
import { useView } from '../machine/context';

const COMMAND_OR_PATH = /(`[^`]+`|(?<= )~?\/\S*\w)/;

/** Formats a message from the core, with its commands and paths as code, and `~` for the user's home. */
export function Sentence({ text }: { text: string }) {
  const home = useView((view) => view.host.user_home);
  const parts = ` ${withTildes(text, home)}`.split(COMMAND_OR_PATH);
  const nodes = parts.map((part, index) => (index % 2 ? createElement('code', null, part.replaceAll('`', '')) : part));
  return createElement(Fragment, null, ...nodes);
}
