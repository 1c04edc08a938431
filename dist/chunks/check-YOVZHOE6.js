import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b}from"./chunk-SSNTIDQV.js";import"./chunk-6GHHFRV3.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{b as checkRules,a as readNamedRules};
