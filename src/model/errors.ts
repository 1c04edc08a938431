/** The user can mend it: a bad flag, input or rule file. The message gives the value, the place and the fix. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** A remote service refused or failed. The message is fit for a warning, and names the permission if one is missing. */
export class ServiceError extends Error {
  override readonly name = 'ServiceError';

  constructor(
    message: string,
    readonly kind: 'permission' | 'not-found' | 'rate-limit' | 'unavailable' | 'rejected',
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
