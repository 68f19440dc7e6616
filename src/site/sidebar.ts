import type { StarlightUserConfig } from '@astrojs/starlight/types';
import { mainGuides, OPTIONAL_GUIDES } from './guides.ts';

const folder = (label: string, directory: string) => ({
  label,
  collapsed: true,
  items: [{ autogenerate: { directory } }],
});

export const sidebar: StarlightUserConfig['sidebar'] = [
  { label: 'Verify a verdict', link: '/verify/' },
  {
    label: 'Guides',
    items: ['guides', ...mainGuides(), { label: 'Optional parts', collapsed: true, items: OPTIONAL_GUIDES }],
  },
  { label: 'Troubleshooting', link: '/errors/' },
  folder('Architecture', 'architecture'),
  folder('Contracts', 'contracts'),
  folder('AgentOps ADRs', 'adr'),
  folder('Our decisions', 'decisions'),
  folder('Reference', 'reference'),
];
