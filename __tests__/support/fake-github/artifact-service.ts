import { createHash } from 'node:crypto';
import { notFound, ok } from './answers.js';

const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** The unsigned ACTIONS_RUNTIME_TOKEN of a job in this run. */
export const runtimeToken = (runId) => `${encode({ alg: 'none' })}.${encode({ scp: `Actions.Results:${runId}:job` })}.`;

const twirpError = (status, code, msg) => ({ status, body: { code, msg } });

/** What @actions/artifact talks to, and the file server behind every signed link. */
export function createArtifactService(hub) {
  const uploads = new Map();
  const ofRun = (body) => hub.artifacts.filter(({ runId }) => runId === Number(body.workflow_run_backend_id));

  const methods = {
    CreateArtifact(body) {
      if (ofRun(body).some(({ name }) => name === body.name)) {
        return twirpError(409, 'already_exists', 'an artifact with this name already exists on the workflow run');
      }
      const id = hub.nextId();
      uploads.set(id, {
        name: body.name,
        run: body.workflow_run_backend_id,
        expiresAt: body.expires_at,
        blocks: new Map(),
      });
      return ok({ ok: true, signed_upload_url: `${hub.blobUrl}/blob/upload/${id}?sig=signed-link` });
    },
    FinalizeArtifact({ name, workflow_run_backend_id: runId, hash }) {
      const digestOf = ({ zip }) => zip && `sha256:${createHash('sha256').update(zip).digest('hex')}`;
      const upload = [...uploads.values()].find((u) => u.name === name && u.run === runId && digestOf(u) === hash);
      if (!upload) return twirpError(404, 'not_found', 'no upload has this name and digest');
      const artifact = Object.assign(hub.addArtifact({ name, runId, zip: upload.zip }), {
        expiresAt: upload.expiresAt,
      });
      return ok({ ok: true, artifact_id: String(artifact.id) });
    },
    ListArtifacts(body) {
      const artifacts = ofRun(body)
        .filter(({ id, name }) => Number(body.id_filter ?? id) === id && (body.name_filter ?? name) === name)
        .map(({ id, name, zip, createdAt }) => ({
          workflow_run_backend_id: body.workflow_run_backend_id,
          workflow_job_run_backend_id: 'job',
          database_id: String(id),
          name,
          size: String(zip.length),
          created_at: createdAt,
        }));
      return ok({ artifacts });
    },
    GetSignedArtifactURL(body) {
      const artifact = ofRun(body).findLast(({ name }) => name === body.name);
      if (!artifact) return twirpError(404, 'not_found', 'artifact not found');
      return ok({ signed_url: `${hub.blobUrl}/blob/artifact/${artifact.id}?sig=signed-link` });
    },
    DeleteArtifact(body) {
      const artifact = ofRun(body).findLast(({ name }) => name === body.name);
      if (!artifact) return twirpError(404, 'not_found', 'artifact not found');
      hub.artifacts.splice(hub.artifacts.indexOf(artifact), 1);
      return ok({ ok: true, artifact_id: String(artifact.id) });
    },
  };

  function blob(url, raw) {
    const [, , kind, id] = url.pathname.split('/');
    if (kind === 'upload') {
      const upload = uploads.get(Number(id));
      if (url.searchParams.get('comp') === 'block') upload.blocks.set(url.searchParams.get('blockid'), raw);
      else {
        const order = [...raw.toString().matchAll(/<Latest>([^<]+)</g)];
        upload.zip = Buffer.concat(order.map(([, block]) => upload.blocks.get(block)));
      }
      return { status: 201 };
    }
    const found = (kind === 'log' ? hub.jobs : hub.artifacts).find((item) => item.id === Number(id));
    if (!found) return notFound();
    const type = kind === 'log' ? 'text/plain' : 'application/zip';
    return { ...ok(found.zip ?? Buffer.from(found.log)), headers: { 'content-type': type } };
  }

  return { methods, blob };
}
