import infra from './packs/infra.generated.json' with { type: 'json' };
import type { RuleFile } from './rule.js';

/** The YAML in the project's `rules/` folder, compiled by `npm run generate`. */
const PACKS = {
  slurm: async () => (await import('./packs/slurm.generated.json', { with: { type: 'json' } })).default as RuleFile,
  infra: async () => infra as RuleFile,
};

export type PackName = keyof typeof PACKS;

export const PACK_NAMES = Object.keys(PACKS) as PackName[];

export function isPack(name: string): name is PackName {
  return Object.hasOwn(PACKS, name);
}

export function loadPack(name: PackName): Promise<RuleFile> {
  return PACKS[name]();
}
