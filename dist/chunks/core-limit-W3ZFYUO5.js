import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{g as a,h as b}from"./chunk-UPPH2HF3.js";import"./chunk-ZC5KIH5V.js";import"./chunk-DA75J7ZY.js";import"./chunk-6GHHFRV3.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{a as findWorker,b as liftCoreLimit};
