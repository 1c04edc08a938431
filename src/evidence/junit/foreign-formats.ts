/** Test reports that are not JUnit, by their root element, with how to get JUnit from the same tool. */
export const FOREIGN_FORMATS: ReadonlyMap<string, { name: string; fix: string }> = new Map([
  ['test-run', { name: 'NUnit 3', fix: 'Run `dotnet test --logger junit`, with the JunitXml.TestLogger package.' }],
  ['test-results', { name: 'NUnit 2', fix: 'Have the test runner write JUnit XML.' }],
  ['TestRun', { name: 'TRX', fix: 'Run `dotnet test --logger junit`, with the JunitXml.TestLogger package.' }],
  ['assemblies', { name: 'xUnit.net', fix: "Pass `-junit FILE` to xUnit.net's runner." }],
]);
