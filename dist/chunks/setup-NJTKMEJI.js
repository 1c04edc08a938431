import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b,c,d}from"./chunk-TL2FNIN6.js";import"./chunk-BFOVLYIF.js";import"./chunk-CHBY2E3L.js";import"./chunk-DA75J7ZY.js";import"./chunk-BKWOIJ37.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{d as coreSettingsFor,a as redirectCores,c as restoreMachine,b as setUpCores};
