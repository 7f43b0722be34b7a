import { dtach } from './dtach';
import type { Multiplexer } from './multiplexer';
import { screen } from './screen';
import { tmux } from './tmux';

export type { InnerTerminal } from './multiplexer';

export const MULTIPLEXERS: Multiplexer[] = [tmux, screen, dtach];
