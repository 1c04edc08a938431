import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** Serves on a free port until the test ends, and gives the origin. What `serve` throws is added to `violations`. */
export async function listen(serve, violations) {
  const server = createServer((request, response) =>
    serve(request, response).catch((error) => {
      if (error.code !== 'ECONNRESET') violations.push(`${request.method} ${request.url}: ${error.stack}`);
      response.destroy();
    }),
  );
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}`;
}
