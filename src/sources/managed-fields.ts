// Inside a JSON string every quote is escaped, so these can only be the object's own fields.
const OWNERS = '"ownerReferences":[{';
const MANAGED_FIELDS = ',"managedFields":[{';
const END_OF_METADATA = '}]},"spec":{';
const STATUS = ',"status":{';

/**
 * Half of a pod's text is `managedFields`, which is read only of a pod that nothing owns. The API server writes it
 * last in the metadata, so it can be cut out before the parser meets it.
 */
export function withoutManagedFields(text: string): string {
  const owners = text.indexOf(OWNERS);
  const start = owners < 0 ? -1 : text.indexOf(MANAGED_FIELDS, owners);
  const end = start < 0 ? -1 : text.indexOf(END_OF_METADATA, start);
  // Another writer may put the status between the two, and its end can look the same.
  if (end < 0 || text.slice(start, end).includes(STATUS)) return text;
  return text.slice(0, start) + text.slice(end + '}]'.length);
}
