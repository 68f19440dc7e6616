import type { StarlightUserConfig } from '@astrojs/starlight/types';

const folder = (label: string, directory: string, collapsed = false) => ({
  label,
  collapsed,
  items: [{ autogenerate: { directory } }],
});

export const sidebar: StarlightUserConfig['sidebar'] = [
  { label: 'Verify a verdict', link: '/verify/' },
  folder('Guides', 'guides'),
  folder('Architecture', 'architecture', true),
  folder('Contracts', 'contracts', true),
  folder('AgentOps ADRs', 'adr', true),
  folder('Our decisions', 'decisions', true),
  folder('Reference', 'reference', true),
];
