export const ok = (body, headers = {}) => ({ status: 200, body, headers });
export const list = (value, headers = {}) => ok({ count: value.length, value }, headers);
export const refused = (status, message) => ({ status, body: { $id: '1', message, errorCode: 0 } });
export const missing = (what) => refused(404, `${what} does not exist, or you do not have permissions to read it.`);

/** A request that the real service would refuse for its form. It also fails the test. */
export const invalid = (violation) => ({ ...refused(400, violation), violation });

export const SIGN_IN_PAGE = {
  status: 203,
  headers: { 'content-type': 'text/html; charset=utf-8' },
  body: Buffer.from('<!DOCTYPE html><html><head><title>Azure DevOps Services | Sign In</title></head></html>'),
};

/** The complaint about the first key that is neither required nor optional, or the first required one that is missing. */
export function checkKeys(object, required, optional = []) {
  const keys = Object.keys(object ?? {});
  const unknown = keys.find((key) => !required.includes(key) && !optional.includes(key));
  const absent = required.find((key) => !keys.includes(key));
  return (unknown && invalid(`unknown field ${unknown}`)) || (absent && invalid(`missing field ${absent}`));
}
