import type { AzureClient } from '../../hosts/azure-pipelines/client.js';

export interface Identity {
  id: string;
  displayName?: string;
  uniqueName?: string;
}

/** Says who wrote something, and whether that is the identity that we post as. */
export type Attribute = (identity: Identity | undefined) => Promise<{ author: string | null; ours: boolean }>;

export function createAttribution(client: AzureClient): Attribute {
  let ownId: Promise<string> | undefined;
  const findOwnId = async (): Promise<string> => {
    const { authenticatedUser } = await client.call<{ authenticatedUser: Identity }>({
      path: '/connectionData',
      version: '7.1-preview.1',
      what: 'find out who the token belongs to',
      needs: 'viewBuilds',
    });
    return authenticatedUser.id;
  };
  return async (identity) => {
    if (!identity) return { author: null, ours: false };
    ownId ??= findOwnId().catch((error: unknown) => {
      ownId = undefined;
      throw error;
    });
    // Display names are neither unique nor fixed, so only the id tells that something is ours.
    return { author: identity.uniqueName || identity.displayName || identity.id, ours: identity.id === (await ownId) };
  };
}
