import type { Crash } from '../../model/crash.js';
import { baseName } from '../../model/text.js';
import type { Placement } from '../../rules/place-fix.js';
import type { Fix } from '../../rules/rule.js';
import type { RuleContext } from './context.js';

type Sources = Pick<RuleContext, 'versions' | 'versionCommand' | 'ancestry' | 'dir'>;

/** Tells whether the tested code has a rule's fix, asking each installation and each commit once. */
export class FixPlacer {
  /** Those given, and those that the version command found. */
  readonly versions: Record<string, string>;
  readonly warnings: string[] = [];
  private readonly installed = new Map<string, string | null>();
  private readonly commits = new Map<string, boolean | null>();
  private readonly disputed = new Set<string>();

  constructor(private readonly sources: Sources) {
    this.versions = { ...sources.versions };
  }

  async place(fix: Fix, crash: Crash | null): Promise<Placement> {
    const byCommit = await this.placeCommits(fix.commits);
    if (byCommit && (byCommit.place === 'fixed' || (fix.releases.length === 0 && !fix.affected))) return byCommit;
    const component = fix.component ?? (crash?.binary ? baseName(crash.binary) : null);
    const version = await this.versionOf(component, crash?.localBinary ?? null);
    if (version === null) {
      return { place: 'unplaced', why: `the tested version${component ? ` of ${component}` : ''} is not known` };
    }
    const byVersion = (await import('../../rules/place-fix.js')).placeVersion(version, fix);
    return byCommit && byVersion.place === 'between' && byCommit.place === 'before' ? byCommit : byVersion;
  }

  private async placeCommits(commits: readonly string[]): Promise<Placement | null> {
    if (commits.length === 0) return null;
    for (const commit of commits) {
      if (!this.commits.has(commit)) this.commits.set(commit, await this.sources.ancestry(commit));
      if (this.commits.get(commit)) {
        return { place: 'fixed', why: `the tested commit contains the fix, ${commit.slice(0, 10)}`, certain: true };
      }
    }
    const untold = commits.find((commit) => this.commits.get(commit) === null)?.slice(0, 10);
    if (untold) return { place: 'unplaced', why: `the history at hand does not tell whether ${untold} was tested` };
    return {
      place: 'before',
      why: `the tested commit lacks the fix, ${commits.map((c) => c.slice(0, 10)).join(' or ')}`,
    };
  }

  private async versionOf(component: string | null, binary: string | null): Promise<string | null> {
    const { versions, versionCommand, dir } = this.sources;
    if (component !== null && Object.hasOwn(versions, component)) return versions[component] ?? null;
    if (!versionCommand || !binary || !component) return versions['*'] ?? null;
    const key = `${binary}\0${component}`;
    if (!this.installed.has(key)) {
      const { runVersionCommand } = await import('./version-command.js');
      const answer = await runVersionCommand(versionCommand, { binary, component, cwd: dir });
      // A failed command does not fall back on the general version: this installation may be another one.
      this.installed.set(key, 'version' in answer ? answer.version : null);
      this.record(component, 'version' in answer ? answer.version : 'unknown');
      if ('warning' in answer) this.warnings.push(answer.warning);
    }
    return this.installed.get(key) ?? null;
  }

  /** Two installations side by side leave no one version to report for their component. */
  private record(component: string, version: string): void {
    if ((this.versions[component] ?? version) !== version) this.disputed.add(component);
    this.versions[component] = this.disputed.has(component) ? 'several' : version;
  }
}
