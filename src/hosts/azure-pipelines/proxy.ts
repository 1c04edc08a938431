import { messageOf, UsageError } from '../../model/errors.js';
import type { HttpRequest } from '../http.js';
import type { Agent } from './agent.js';

/** The proxy that the agent was configured with. Undefined if there is none: then `https_proxy` and its like hold. */
export function agentProxy(agent: Agent): HttpRequest['proxyFor'] {
  const address = agent.variable('Agent.ProxyUrl');
  if (!address) return undefined;
  try {
    const proxy = new URL(address);
    const user = agent.variable('Agent.ProxyUsername');
    if (user) {
      proxy.username = encodeURIComponent(user);
      proxy.password = encodeURIComponent(agent.variable('Agent.ProxyPassword') ?? '');
    }
    const patterns = JSON.parse(agent.variable('Agent.ProxyBypassList') ?? '[]') as string[];
    const bypassed = patterns.map((pattern) => new RegExp(pattern, 'i'));
    return (url) => (bypassed.some((pattern) => pattern.test(url)) ? '' : proxy.href);
  } catch (error) {
    throw new UsageError(
      `The agent's proxy cannot be used (${messageOf(error)}). Mend its .proxy and .proxybypass files.`,
    );
  }
}
