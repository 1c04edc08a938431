import type { AzureClient } from '../../hosts/azure-pipelines/client.js';
import type { IssueTracker, Tracker } from '../../model/tracker.js';
import { type Attribute, createAttribution } from './identity.js';
import { AzureRepos, type AzureRepository } from './repos.js';
import { WorkItems } from './work-item.js';
import { type ReaderSettings, workItemReader } from './work-item-reader.js';
import { type WriterSettings, workItemWriter } from './work-item-writer.js';

function boards(client: AzureClient, attribute: Attribute, settings: ReaderSettings & WriterSettings): IssueTracker {
  const items = new WorkItems(client, attribute);
  return { ...workItemReader(items, settings), ...workItemWriter(items, settings) };
}

/** Code in Azure Repos, and work items as its issues. */
export function createAzureTracker(
  client: AzureClient,
  repository: AzureRepository,
  settings: WriterSettings,
): Tracker {
  const attribute = createAttribution(client);
  const code = new AzureRepos(client, attribute, repository);
  return { code, issues: boards(client, attribute, { ...settings, commitOfLink: (link) => code.commitOfLink(link) }) };
}

/** Work items as the issues of code on GitHub, whose commits Boards links as `vstfs:///GitHub/Commit/ID%2FHASH`. */
export function createBoardsForGitHub(client: AzureClient, settings: WriterSettings): IssueTracker {
  const commitOfLink = async (link: string): Promise<string | null> =>
    /^vstfs:\/\/\/GitHub\/Commit\/[\w-]+%2F([0-9a-f]{40})$/i.exec(link)?.[1] ?? null;
  return boards(client, createAttribution(client), { ...settings, commitOfLink });
}
