import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{l as a,m as b}from"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{a as createRedactor,b as redactDeep};
