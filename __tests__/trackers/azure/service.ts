import { AzureClient } from '../../../src/hosts/azure-pipelines/client.js';
import { createAzureTracker } from '../../../src/trackers/azure/tracker.js';
import { REPOSITORY_ID, startFakeAzure } from '../../support/fake-azure/index.js';

export async function startTracker(options = {}, settings = {}) {
  const azure = await startFakeAzure(options);
  const repository = { id: REPOSITORY_ID, url: `${azure.url}/Road%20Works/_git/roads` };
  const client = new AzureClient(azure.connection());
  const tracker = createAzureTracker(client, repository, { workItemType: 'Bug', areaPath: null, ...settings });
  return { azure, tracker, ...tracker };
}
