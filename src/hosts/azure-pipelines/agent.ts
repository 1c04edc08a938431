type Environment = Record<string, string | undefined>;

/** What the agent tells a task. Everything is trimmed, and null where it is empty. */
export interface Agent {
  /** Such as `Build.BuildId`. */
  variable(name: string): string | null;
  input(name: string): string | null;
  /** A service connection, if this build may use it. */
  endpoint(id: string): { url: string | null; scheme: string | null; token: string | null } | null;
  readonly jobToken: string | null;
  /** The values of the job's secret variables and of its service connections. */
  readonly secrets: readonly string[];
}

const CREDENTIALS = /^(?:ENDPOINT_AUTH|SECUREFILE_TICKET|VSTS_TASKVARIABLE)_/;
const SECRET = /^(?:SECRET_|ENDPOINT_AUTH_PARAMETER_.*_(?:ACCESSTOKEN|APITOKEN|PASSWORD|IDTOKEN|IDSIGNATURE)$)/;

function toEnvName(name: string): string {
  return name.replace(/[. ]/g, '_').toUpperCase();
}

/**
 * Tells the agent's copies of secret variables from what the user set for the tests, such as Django's `SECRET_KEY`.
 * Without the agent's list of them, every such name is taken for a copy.
 */
function secretCopies(list: string | null): (name: string) => boolean {
  try {
    const copies = new Set((JSON.parse(list ?? '') as string[]).map((name) => toEnvName(`SECRET_${name}`)));
    return (name) => copies.has(name);
  } catch {
    return (name) => name.startsWith('SECRET_');
  }
}

/**
 * Reads the agent's environment, and removes from it what is meant for the task alone, so that a command started
 * later inherits no secret. The task library does the same on import, but also writes a key file, prints what it
 * reads and takes over uncaught exceptions.
 */
export function takeAgent(env: Environment, inputNames: readonly string[] = []): Agent {
  const values = new Map(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value ?? '']));
  const read = (name: string): string | null => values.get(toEnvName(name))?.trim() || null;

  const inputs = new Set(inputNames.map((name) => toEnvName(`INPUT_${name}`)));
  const isSecretCopy = secretCopies(read('VSTS_SECRET_VARIABLES'));
  const isPrivate = (name: string): boolean => inputs.has(name) || isSecretCopy(name) || CREDENTIALS.test(name);
  for (const name of Object.keys(env)) if (isPrivate(name.toUpperCase())) delete env[name];

  const variable = (name: string): string | null => read(name) ?? read(`SECRET_${name}`);
  const endpoint: Agent['endpoint'] = (id) => {
    const scheme = read(`ENDPOINT_AUTH_SCHEME_${id}`);
    const token = read(`ENDPOINT_AUTH_PARAMETER_${id}_ACCESSTOKEN`) ?? read(`ENDPOINT_AUTH_PARAMETER_${id}_APITOKEN`);
    return scheme || token ? { url: read(`ENDPOINT_URL_${id}`), scheme, token } : null;
  };
  const jobToken = endpoint('SystemVssConnection')?.token ?? variable('System.AccessToken');
  const secrets = [...values].filter(([name]) => SECRET.test(name)).map(([, value]) => value);
  return {
    variable,
    input: (name) => read(`INPUT_${name}`),
    endpoint,
    jobToken,
    secrets: [...new Set([...secrets, jobToken ?? ''])].filter(Boolean),
  };
}

/** The agent leaves `$(name)` as it stands when there is no such variable, as with a secret in a fork's build. */
export function isUnexpanded(value: string): boolean {
  return /^\$\([\w. -]+\)$/.test(value);
}
