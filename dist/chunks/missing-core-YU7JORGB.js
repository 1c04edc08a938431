import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b,c}from"./chunk-CHBY2E3L.js";import"./chunk-DA75J7ZY.js";import"./chunk-BKWOIJ37.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{a as OTHER_PLATFORM,b as coreLimits,c as whyNoCore};
