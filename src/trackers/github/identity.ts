import type { GitHubApi } from './api.js';
import { isTemporary } from './errors.js';

const ACTIONS_BOT = 'github-actions[bot]';
const PURPOSE = { what: 'find out whom the token posts as', permission: 'metadata: read' };

export interface Post {
  user: { login: string; type?: string } | null;
  body?: string | null;
}

/** Whether the identity behind the token wrote this. */
export type Authorship = (post: Post) => Promise<boolean>;

/** Costs no request with a workflow's own token, unless another app's post mentions Dejafail. */
export function createAuthorship(api: GitHubApi): Authorship {
  let person: Promise<string | null> | undefined;
  let app: Promise<string | null> | undefined;

  async function findPerson(): Promise<string | null> {
    if (api.settings.token.startsWith('ghs_')) return null;
    try {
      return await api.call(PURPOSE, async ({ rest }) => (await rest.users.getAuthenticated()).data.login);
    } catch (error) {
      // An app's token is no user.
      if (!isTemporary(error)) return null;
      person = undefined;
      throw error;
    }
  }

  async function findApp(): Promise<string | null> {
    try {
      const { viewer } = await api.call(PURPOSE, ({ graphql }) =>
        graphql<{ viewer: { login: string } }>('query { viewer { login } }'),
      );
      return viewer.login.endsWith('[bot]') ? viewer.login : `${viewer.login}[bot]`;
    } catch (error) {
      if (!isTemporary(error)) return null;
      app = undefined;
      throw error;
    }
  }

  return async ({ user, body }) => {
    if (!user) return false;
    // With any token, so that a workflow which changes its token keeps its tallies.
    if (user.login === ACTIONS_BOT) return true;
    person ??= findPerson();
    const login = await person;
    if (login !== null) return user.login === login;
    if (user.type !== 'Bot' || !body?.includes('dejafail:')) return false;
    app ??= findApp();
    return user.login === (await app);
  };
}
