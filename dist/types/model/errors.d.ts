/** The user can mend it: a bad flag, input or rule file. The message gives the value, the place and the fix. */
export declare class UsageError extends Error {
    readonly name = "UsageError";
}
/** A remote service refused or failed. The message is fit for a warning, and names the permission if one is missing. */
export declare class ServiceError extends Error {
    readonly kind: 'permission' | 'not-found' | 'rate-limit' | 'unavailable' | 'rejected';
    readonly name = "ServiceError";
    constructor(message: string, kind: 'permission' | 'not-found' | 'rate-limit' | 'unavailable' | 'rejected');
}
export declare function messageOf(error: unknown): string;
/** Such as `ENOENT`. */
export declare function codeOf(error: unknown): string | undefined;
