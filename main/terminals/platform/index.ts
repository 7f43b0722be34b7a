import { release } from 'node:os';
import { unix } from './unix';
import { windows } from './windows';

export const platform = process.platform === 'win32' ? windows(release()) : unix;
