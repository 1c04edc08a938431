import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{Ib as a}from"./chunk-6GHHFRV3.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{a as addTriageCommand};
