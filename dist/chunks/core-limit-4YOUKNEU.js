import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{g as a,h as b}from"./chunk-SFJC6SXE.js";import"./chunk-QJ3ACBZI.js";import"./chunk-DA75J7ZY.js";import"./chunk-CHIUILKI.js";import"./chunk-AD6HAABX.js";import"./chunk-55CDFFVJ.js";export{a as findWorker,b as liftCoreLimit};
