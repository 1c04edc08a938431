import { z } from 'zod';
import { reportSchema } from '../../src/model/report-schema.js';

export default function generate(): { path: string; content: string }[] {
  const schema = { title: 'Dejafail report', ...z.toJSONSchema(reportSchema, { io: 'input', target: 'draft-7' }) };
  return [{ path: 'schemas/report.schema.json', content: `${JSON.stringify(schema, null, 2)}\n` }];
}
