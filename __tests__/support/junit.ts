export const escapeXml = (text) => text.replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);

const attributes = (values) =>
  Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${escapeXml(String(value))}"`)
    .join('');

/** A testcase element. It fails if it has a `message` or a `body`; other keys become its attributes. */
export function testcase({ classname = 'suite', name = 'test', message, body, output, ...rest } = {}) {
  const failed = message !== undefined || body !== undefined;
  const failure = failed ? `<failure${attributes({ message })}>${escapeXml(body ?? '')}</failure>` : '';
  const printed = output ? `<system-out>${escapeXml(output)}</system-out>` : '';
  return `<testcase${attributes({ classname, name, ...rest })}>${failure}${printed}</testcase>`;
}

/** A report of one suite. Each case is what `testcase` takes. */
export function junit(cases, suite = {}) {
  return `<testsuite${attributes({ name: 'suite', ...suite })}>\n${cases.map(testcase).join('\n')}\n</testsuite>\n`;
}
