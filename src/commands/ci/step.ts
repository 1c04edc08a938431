import type { Host } from '../../model/host.js';
import type { Tracker } from '../../model/tracker.js';
import { type PublishSettings, withDefaults } from '../../publish/settings.js';
import type { CoreSettings } from '../setup.js';
import type { Inputs } from './inputs.js';

/** All that one step works with. */
export interface Step {
  inputs: Inputs;
  host: Host;
  /** Null without a token. */
  tracker: Tracker | null;
}

export function coreSettings(inputs: Inputs): CoreSettings {
  return {
    sudo: inputs.sudo,
    installGdb: inputs.installGdb,
    changeCorePattern: inputs.corePattern,
    debuginfod: inputs.debuginfod,
    deleteCores: inputs.deleteCores,
    budgetMs: inputs.coreBudget,
  };
}

export function publishSettings(inputs: Inputs): PublishSettings {
  return withDefaults({
    check: inputs.check,
    checkName: inputs.checkName,
    pullRequestComment: inputs.comment,
    tally: inputs.tally,
    quietSpellMs: inputs.quietSpell,
    reopen: inputs.reopen,
    fileIssues: inputs.fileIssues,
    issueLabels: inputs.issueLabels,
    rerun: inputs.rerun,
    dryRun: inputs.dryRun,
    collect: inputs.mode === 'collect',
  });
}
