export interface LogLine {
  /** Decoded, without ANSI codes or the line end. Time stamps are still in it. */
  text: string;
  /** From 1. */
  number: number;
}

export interface LogWatch {
  /**
   * Every line of interest holds one of these, ignoring ASCII case; other lines may be skipped undecoded.
   * Null asks for every line. It is read again now and then, and may shrink.
   */
  needles: readonly string[] | null;
  /** Called in order. It may also get lines that hold no needle. */
  line(line: LogLine): void;
  /** `complete` is false when part of the log could not be read, so that a line's absence proves nothing. */
  end(complete: boolean): void;
}

/** Lets rules see the logs during the one pass that reads them. */
export interface LogWatcher {
  /** `name` is the file's name up to its first dot; `path` is what people are shown. Null: nothing wanted. */
  watch(log: { name: string; path: string; modified: number }): LogWatch | null;
}
