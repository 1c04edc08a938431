const SERVICES_HOST = /^(?:dev\.azure\.com|[a-z0-9-]+\.visualstudio\.com)$/;
const SERVICES_SIDE_HOST = /^[a-z0-9.-]+\.(?:dev\.azure\.com|artifacts\.visualstudio\.com|vsblob\.visualstudio\.com)$/;

/**
 * Whether `url` may be sent the token of the organisation at `collection`. Azure DevOps Services keeps pipeline
 * artifacts on hosts of their own; a self-hosted server has only its one origin.
 */
export function isOwnHost(url: URL, collection: URL): boolean {
  if (url.username || url.password) return false;
  if (url.origin === collection.origin) return true;
  if (!SERVICES_HOST.test(collection.hostname) || url.protocol !== 'https:' || url.port) return false;
  return url.hostname === 'dev.azure.com' || SERVICES_SIDE_HOST.test(url.hostname);
}
