const GROUPS = { 'Microsoft.HiddenCategory': ['Code Review Request'], 'Microsoft.TestCaseCategory': ['Test Case'] };
const QUERY =
  /^SELECT \[System\.Id\] FROM WorkItems WHERE (.+) ORDER BY \[System\.ChangedDate\] ASC, \[System\.Id\] ASC$/s;
const TOKEN = /\s*('(?:[^']|'')*'|\[[\w.]+\]|@project|\d+|NOT IN GROUP|CONTAINS|UNDER|AND|OR|>=|[=>()])/gy;

const OPERATORS = {
  '=': (a, b) => a === b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  UNDER: (path, area) => `${path}\\`.startsWith(`${area}\\`),
  CONTAINS: (tags = '', tag) => tags.toLowerCase().split('; ').includes(tag.toLowerCase()),
  'NOT IN GROUP': (type, group) => !GROUPS[group].includes(type),
};

/** The part of WIQL that the tracker may use, as a test of one work item. Throws on anything else. */
export function compileWiql(query, { timePrecision }) {
  const where = QUERY.exec(query)?.[1] ?? '';
  const matches = [...where.matchAll(TOKEN)];
  if (!where || matches.map(([text]) => text).join('') !== where) throw new Error(`TF51006: cannot parse ${query}`);
  const tokens = matches.map(([, token]) => token);

  function comparison() {
    if (tokens[0] === '(') {
      tokens.shift();
      const inner = either();
      if (tokens.shift() !== ')') throw new Error('TF51006: expected )');
      return inner;
    }
    const [field, operator, literal] = tokens.splice(0, 3);
    const name = field.slice(1, -1);
    const value = literal.startsWith("'") ? literal.slice(1, -1).replaceAll("''", "'") : Number(literal);
    if (literal === '@project') return () => true;
    if (name === 'System.Id') return (item) => OPERATORS[operator](item.id, value);
    if (!name.endsWith('Date')) return (item) => OPERATORS[operator](item.fields[name], value);
    if (timePrecision !== 'true') throw new Error('You cannot supply a time with the date when using date precision');
    return (item) => OPERATORS[operator](Date.parse(item.fields[name]), Date.parse(value));
  }

  const chain = (word, method, operand) => () => {
    const tests = [operand()];
    while (tokens[0] === word && tokens.shift()) tests.push(operand());
    return (item) => tests[method]((test) => test(item));
  };
  const either = chain('OR', 'some', chain('AND', 'every', comparison));
  const test = either();
  if (tokens.length > 0) throw new Error(`TF51006: unexpected ${tokens[0]}`);
  return test;
}
