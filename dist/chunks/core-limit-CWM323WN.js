import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{g as a,h as b}from"./chunk-RHUZJA2J.js";import"./chunk-PQU2EFPT.js";import"./chunk-DA75J7ZY.js";import"./chunk-ACDK3PTV.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{a as findWorker,b as liftCoreLimit};
