// The baseline: Node streams the files that it is given, and does nothing with them.
import { createReadStream } from 'node:fs';

let bytes = 0;
for (const path of process.argv.slice(2)) {
  for await (const chunk of createReadStream(path)) bytes += chunk.length;
}
console.log(bytes);
