import { expect, test } from 'vitest';
import { takeAgent } from '../../../src/hosts/azure-pipelines/agent.js';
import { agentProxy } from '../../../src/hosts/azure-pipelines/proxy.js';

test('takes the secrets out of the environment', () => {
  const env = {
    PATH: '/bin',
    INPUT_FAILON: ' none ',
    SECRET_DEPLOY_KEY: 'hush',
    ENDPOINT_AUTH_SCHEME_SYSTEMVSSCONNECTION: 'OAuth',
    ENDPOINT_AUTH_PARAMETER_SYSTEMVSSCONNECTION_ACCESSTOKEN: 'job',
  };
  const agent = takeAgent(env, ['failOn']);
  expect(env).toEqual({ PATH: '/bin' });
  expect(agent).toMatchObject({ jobToken: 'job', secrets: ['hush', 'job'] });
  expect([agent.input('failOn'), agent.variable('deploy.key')]).toEqual(['none', 'hush']);
});

test("uses the agent's proxy, with its credentials and its bypass list", () => {
  const proxyFor = agentProxy(
    takeAgent({
      AGENT_PROXYURL: 'http://proxy.example:8080',
      AGENT_PROXYUSERNAME: 'corp\\ci',
      SECRET_AGENT_PROXYPASSWORD: 'p@ss%',
      AGENT_PROXYBYPASSLIST: '["tfs\\\\.example"]',
    }),
  );
  expect(proxyFor('https://dev.azure.com/acme')).toBe('http://corp%5Cci:p%40ss%25@proxy.example:8080/');
  expect(proxyFor('https://TFS.example/tfs')).toBe('');
  expect(agentProxy(takeAgent({}))).toBeUndefined();
});
