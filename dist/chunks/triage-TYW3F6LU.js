import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{Kb as a}from"./chunk-BKWOIJ37.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{a as addTriageCommand};
