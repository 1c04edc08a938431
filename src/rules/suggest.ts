import type { ProjectConfig } from '../model/config.js';
import type { IdentifiedFailure } from '../model/failure.js';

export function suggestRule(failure: IdentifiedFailure, _config: ProjectConfig, _run: { allTestsPassed: boolean }): string {
  return `rules:\n  - id: cause-${failure.fingerprint.slice(3, 9)}\n    match:\n      fingerprint: ${failure.fingerprint}\n`;
}
