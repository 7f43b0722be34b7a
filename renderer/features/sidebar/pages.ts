import { Blocks, LayoutList, Settings } from 'lucide-react';

/** The pages that the foot of the sidebar, or of the rail, leads to. */
export const PAGES = [
  { page: 'overview', label: 'Overview', icon: LayoutList },
  { page: 'integrations', label: 'Integrations', icon: Blocks },
  { page: 'settings', label: 'Settings', icon: Settings },
] as const;
