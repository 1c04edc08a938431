import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{g as a,h as b}from"./chunk-XPTKSQWD.js";import"./chunk-3FPXNYG7.js";import"./chunk-DA75J7ZY.js";import"./chunk-U4PT7WGV.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{a as findWorker,b as liftCoreLimit};
