import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b,c,d}from"./chunk-IZTD2RU3.js";import"./chunk-Z2I2BESV.js";import"./chunk-CHBY2E3L.js";import"./chunk-DA75J7ZY.js";import"./chunk-6GHHFRV3.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{d as coreSettingsFor,a as redirectCores,c as restoreMachine,b as setUpCores};
