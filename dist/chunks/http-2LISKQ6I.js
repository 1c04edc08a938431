import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{b as a,c as b,d as c}from"./chunk-G5L5O5IO.js";import"./chunk-BKWOIJ37.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{c as download,a as proxyFromEnvironment,b as send};
