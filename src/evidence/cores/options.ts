export interface CoreOptions {
  /** Also look where this machine puts its cores. */
  system?: boolean;
}
