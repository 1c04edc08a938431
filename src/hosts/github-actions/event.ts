import { readFileSync } from 'node:fs';

interface Repository {
  id?: number;
  full_name?: string;
  default_branch?: string;
}

/** A run, as both the `workflow_run` event and the API describe it. */
export interface WorkflowRun {
  id?: number;
  name?: string | null;
  run_attempt?: number;
  event?: string;
  head_sha?: string;
  head_branch?: string | null;
  html_url?: string;
  actor?: { login?: string };
  repository?: Repository;
  /** Null once a fork is deleted. */
  head_repository?: Repository | null;
  pull_requests?: { number: number; head?: { sha?: string }; base?: { repo?: Repository } }[] | null;
}

/** What we read of the event that started the run. */
export interface EventPayload {
  number?: number;
  repository?: Repository;
  pull_request?: {
    number?: number;
    head?: { sha?: string; ref?: string; repo?: Repository | null };
    base?: { repo?: Repository };
  };
  issue?: { pull_request?: object };
  merge_group?: { head_sha?: string };
  workflow_run?: WorkflowRun;
}

/** Empty where a runner other than GitHub's own gives no event. */
export function readEvent(env: NodeJS.ProcessEnv): EventPayload {
  if (!env.GITHUB_EVENT_PATH) return {};
  try {
    return JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, 'utf8')) ?? {};
  } catch {
    return {};
  }
}

/** An origin that cannot be told counts as a fork. */
export function isFork(head: Repository | null | undefined, base: Repository | undefined): boolean {
  if (head?.id !== undefined) return head.id !== base?.id;
  return !head?.full_name || head.full_name !== base?.full_name;
}
