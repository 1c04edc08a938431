import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{g as a,h as b}from"./chunk-AIHJ37TX.js";import"./chunk-SO6S2HM7.js";import"./chunk-DA75J7ZY.js";import"./chunk-BKWOIJ37.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{a as findWorker,b as liftCoreLimit};
