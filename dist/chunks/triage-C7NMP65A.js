import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{lb as a}from"./chunk-DL7V6CBP.js";import"./chunk-AD6HAABX.js";import"./chunk-55CDFFVJ.js";export{a as addTriageCommand};
