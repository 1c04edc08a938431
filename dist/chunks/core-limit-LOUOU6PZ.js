import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{g as a,h as b}from"./chunk-P5MEEYVO.js";import"./chunk-UOEJL54A.js";import"./chunk-DA75J7ZY.js";import"./chunk-DL7V6CBP.js";import"./chunk-AD6HAABX.js";import"./chunk-55CDFFVJ.js";export{a as findWorker,b as liftCoreLimit};
