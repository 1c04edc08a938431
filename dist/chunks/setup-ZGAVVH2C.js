import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b,c,d}from"./chunk-GA76XX7T.js";import"./chunk-6TM3EWFB.js";import"./chunk-CHBY2E3L.js";import"./chunk-DA75J7ZY.js";import"./chunk-DL7V6CBP.js";import"./chunk-AD6HAABX.js";import"./chunk-55CDFFVJ.js";export{d as coreSettingsFor,a as redirectCores,c as restoreMachine,b as setUpCores};
