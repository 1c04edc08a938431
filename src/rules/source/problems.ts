/** Keys and list positions from the top of a file. */
export type Path = readonly (string | number)[];

export interface Problem {
  /** An error stops the file from loading, a warning is in each report, and advice is for `rules check` alone. */
  severity: 'error' | 'warning' | 'advice';
  file: string;
  line: number;
  column: number;
  message: string;
}

/** A place in a rule file, at which to report what is wrong there. */
export class Place {
  constructor(
    private readonly report: (severity: Problem['severity'], path: Path, message: string) => void,
    private readonly path: Path = [],
  ) {}

  at(...steps: Path): Place {
    return new Place(this.report, [...this.path, ...steps]);
  }

  error(message: string): void {
    this.report('error', this.path, message);
  }

  warn(message: string): void {
    this.report('warning', this.path, message);
  }

  advise(message: string): void {
    this.report('advice', this.path, message);
  }

  /** Maps a value that may be written alone or as a list. */
  each<T, Result>(value: T | T[] | undefined, work: (item: T, place: Place) => Result): Result[] {
    if (value === undefined) return [];
    return Array.isArray(value) ? value.map((item, index) => work(item, this.at(index))) : [work(value, this)];
  }
}

export function showProblem({ file, line, column, severity, message }: Problem): string {
  return `${file}:${line}:${column}: ${severity === 'error' ? '' : 'warning: '}${message}`;
}
