import { relative, sep } from 'node:path';
import { type Checkout, rewrittenEvidence } from './checkout.js';
import { mayBeEvidence } from './kinds.js';
import type { Folder, Tree } from './walk.js';

export interface Candidate {
  folder: Folder;
  name: string;
}

/** Without git, only the usual names tell fixtures from results. */
const FIXTURE_FOLDER = /(?:^|\/)(?:fixtures|__fixtures__|testdata)\//;

/** The innermost checkout that holds the folder, and the folder's prefix within it. */
function placeIn(checkouts: readonly Checkout[], folder: Folder): { checkout: Checkout; prefix: string } | null {
  const checkout = checkouts.findLast(
    ({ root }) => folder.path === root || folder.path.startsWith(`${root}/`) || folder.path.startsWith(root + sep),
  );
  if (!checkout) return null;
  const inside = relative(checkout.root, folder.path).split(sep).join('/');
  return { checkout, prefix: inside && `${inside}/` };
}

/** The files worth opening: neither source nor committed. `checkouts` run from the outermost inwards. */
export async function findCandidates(tree: Tree, checkouts: readonly Checkout[]): Promise<Candidate[]> {
  const candidates: Candidate[] = [];
  const rewritten = new Map<Checkout, Set<string>>();
  for (const folder of tree.folders) {
    const names = folder.files.filter(mayBeEvidence);
    if (names.length === 0) continue;
    const place = placeIn(checkouts, folder);
    if (!place && FIXTURE_FOLDER.test(folder.prefix)) continue;
    for (const name of names) {
      if (place?.checkout.tracked.has(place.prefix + name)) {
        if (!/\.(?:xml|log)$/.test(name)) continue;
        const changed = rewritten.get(place.checkout) ?? (await rewrittenEvidence(place.checkout));
        rewritten.set(place.checkout, changed);
        if (!changed.has(place.prefix + name)) continue;
      }
      candidates.push({ folder, name });
    }
  }
  return candidates;
}
