import { codeOf, messageOf } from '../model/errors.js';

const CAUSES: Readonly<Record<string, string>> = {
  EACCES: 'permission denied. Let the user that runs Dejafail read it.',
  EPERM: 'permission denied. Let the user that runs Dejafail read it.',
  ENOENT: 'it is gone, or is a link to nothing. Run Dejafail before the step that cleans up.',
  ELOOP: 'it is a link that leads back to itself. Remove it.',
};

/** Says why a file could not be read, and what to do. */
export function unreadable(name: string, error: unknown): string {
  // Node spells such bytes with this character, and then cannot find the file again.
  if (codeOf(error) === 'ENOENT' && name.includes('\ufffd'))
    return `${name}: cannot be read: its name is not UTF-8. Rename it.`;
  return `${name}: cannot be read: ${CAUSES[codeOf(error) ?? ''] ?? messageOf(error)}`;
}
