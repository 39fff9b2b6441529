import type { Fields } from '../json';
import { withoutManagedFields } from '../managed-fields';
import { parseFields } from './api-error';

/** One message of the watch on a path. Empty if it is not JSON. */
export const parseWatchEvent = (path: string, text: string): Fields =>
  parseFields(path.endsWith('/pods') ? withoutManagedFields(text) : text);
